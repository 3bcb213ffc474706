from talemill_repl.main import main

raise SystemExit(main())
