# Finds a Rust for other targets. It is sourced after setup.sh.

# usage: require_targets TARGET...
require_targets() {
    local target missing=() toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/throng-rust
    require_rust
    for target in "$@"; do
        [ -d "$(rustc --print target-libdir --target "$target")" ] || missing+=("$target")
    done
    if [ ${#missing[@]} -eq 0 ] || rustup target add "${missing[@]}"; then
        return
    fi

    # A Rust that rustup cannot extend gets a neighbour from conda-forge.
    command -v micromamba >/dev/null || fail "this needs Rust's targets $*, or micromamba"
    local verb=create
    [ ! -d "$toolchain" ] || verb=install
    micromamba "$verb" --yes --quiet --prefix "$toolchain" --channel conda-forge rust "${@/#/rust-std-}"
    PATH=$toolchain/bin:$PATH
}
