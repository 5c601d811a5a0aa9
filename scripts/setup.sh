# Set-up steps that scripts/demo and scripts/test share. Each does nothing if it has been done.

fail() {
    echo "$0: $*" >&2
    exit 1
}

# A compiler and a linker, the Vulkan loader, and Mesa's drivers with the software one, lavapipe.
RUN_PACKAGES=(g++ libvulkan1 mesa-vulkan-drivers)
# What `throng view` loads to open a window.
WINDOW_PACKAGES=(libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is no Debian or Ubuntu. Install the counterparts of these yourself: $*" >&2
        return
    fi
    local package missing=() sudo=()
    for package in "$@"; do
        [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Installing with apt-get: ${missing[*]}"
    if [ "$(id -u)" -ne 0 ]; then
        command -v sudo >/dev/null || fail "run this as root first: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    "${sudo[@]}" apt-get update --quiet
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --quiet --yes --no-install-recommends "${missing[@]}"
}

require_rust() {
    command -v cargo >/dev/null || fail "Rust is not installed; see https://rustup.rs"
}

install_rust_linters() {
    if ! cargo fmt --version >/dev/null 2>&1 || ! cargo clippy --version >/dev/null 2>&1; then
        echo "Installing with rustup: rustfmt clippy"
        rustup component add rustfmt clippy
    fi
}

# The libraries of the conformance checker and the plot, and Python's linters and test runner, in .venv.
install_python_tools() {
    cmp --silent scripts/requirements.txt .venv/requirements.txt && .venv/bin/python -c '' && return
    echo "Installing into .venv: $(paste -s -d ' ' scripts/requirements.txt)"
    python3 -m venv --clear .venv
    .venv/bin/pip install --quiet --no-compile --requirement scripts/requirements.txt
    cp scripts/requirements.txt .venv/
}
