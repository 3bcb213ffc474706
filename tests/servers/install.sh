#!/bin/sh
# Install what the tests run against, where apt and the right to use it are at hand.
# Elsewhere those tests skip, and name the package.
set -eu
PATH=$PATH:/usr/sbin:/sbin

wanted=
for pair in ngircd:ngircd inspircd:inspircd atheme-services:atheme-services \
    znc:znc openssl:openssl systemd-analyze:systemd; do
    command -v "${pair%:*}" >/dev/null || wanted="$wanted ${pair#*:}"
done
[ -n "$wanted" ] || exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root="sudo -n"
if ! command -v apt-get >/dev/null || ! $as_root true 2>/dev/null; then
    echo "Some tests will be skipped. They need:$wanted"
    exit 0
fi

# Debian starts a server as it installs it, open to the network. This policy says not to.
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
    trap '$as_root rm -f $policy' EXIT
    printf '#!/bin/sh\nexit 101\n' | $as_root tee $policy >/dev/null
    $as_root chmod +x $policy
fi
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends --no-remove $wanted

# Nor at the next boot.
for package in $wanted; do
    case $package in
    ngircd | inspircd | atheme-services) $as_root systemctl disable "$package" 2>/dev/null || true ;;
    esac
done
