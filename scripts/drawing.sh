# What scripts/swiftshader and scripts/validate share. Source it after scripts/setup.sh.

throng=${CARGO_TARGET_DIR:-target}/debug/throng
export THRONG_VALIDATE=1

build_drawing_tests() {
    cargo test --workspace --locked --no-run --test drawing --test command
}

# The drawing tests, and the picture cases of ../shared alone and in a crowd.
check_drawing() {
    local suites=../shared/conformance pictures crowd
    cargo test --workspace --locked --test drawing
    mapfile -t pictures < <(find "$suites" -name '*.image.json' -printf '%P\n' | sed 's/.image.json$//')
    [ ${#pictures[@]} -gt 0 ] || fail "there are no picture cases in $suites"
    for crowd in 1 37; do
        .venv/bin/python "$suites/check" --bin "$throng" --args="--crowd $crowd" "${pictures[@]}"
    done
}
