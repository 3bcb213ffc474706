from talemill_relay.main import main

raise SystemExit(main())
