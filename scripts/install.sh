# shellcheck shell=bash
# For the test scripts to source.

# install WHAT APT-PACKAGES DNF-PACKAGES PACMAN-PACKAGES
# shellcheck disable=SC2086  # Each list is split into its packages.
install() {
    local root=
    ((EUID == 0)) || root=sudo
    echo "Installing $1${root:+, with sudo}." >&2
    if command -v apt-get >/dev/null; then
        $root apt-get update -qq
        $root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $2
    elif command -v dnf >/dev/null; then
        $root dnf install -y $3
    elif command -v pacman >/dev/null; then
        $root pacman -S --needed --noconfirm $4
    else
        echo "There is no apt-get, dnf or pacman here: install it yourself, and run this again." >&2
        exit 2
    fi
}
