# Sets up the tests of throng.compat.live2d and of the Python examples. It is sourced after setup.sh.

# OpenGL in software, with and without a display; a display; a pointer; and tkinter for Debian's Python.
COMPAT_PACKAGES=(libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri libopengl0 xvfb xdotool python3-tk)
LIVE2D_PY_RELEASES=(0.8.1 1.0.0)

# usage: setup_compat PYTHON, where PYTHON will run the tests.
setup_compat() {
    local python=$1 release folder
    install_packages "${COMPAT_PACKAGES[@]}"
    "$python" -m pip install --quiet --no-compile --requirement bindings/python/tests/compat/requirements.txt

    # The comparison needs the real models. Each release has a folder of its own, and shares the rest.
    [ -d ../shared/models/live2d ] || return 0
    for release in "${LIVE2D_PY_RELEASES[@]}"; do
        folder=target/live2d-py/$release
        [ -e "$folder/installed" ] && continue
        echo "Installing into $folder: live2d-py $release"
        "$python" -m pip install --quiet --no-deps --only-binary :all: --upgrade --target "$folder" "live2d-py==$release"
        touch "$folder/installed"
    done
}
