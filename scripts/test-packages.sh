#!/usr/bin/env bash
# Tries each way of getting rocspx, outside the checkout and on the emulator: the .deb, the .tar.gz,
# FetchContent and pip. The last two take the commit at HEAD. The programs are the README's product,
# and the samples of multigrid and Fortran.
source "$(dirname "$0")/common.sh"

export ROCSPX_PLATFORM=emulator
install_platform emulator libgtest-dev libopenmpi-dev gfortran file git pkgconf python3-venv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
commit=$(git -C "$root" rev-parse HEAD)

quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }; }

expect_example() {
  local output
  output=$("$1")
  [[ $output == "y = (201, 30)" ]] || { say "$1 printed '$output'" && return 1; }
}

# build_user NAME [cmake flags]
build_user() {
  quietly cmake -S "$work/user" -B "$work/$1" -G Ninja "${@:2}"
  quietly cmake --build "$work/$1"
  expect_example "$work/$1/example"
  quietly "$work/$1/heat"
  quietly "$work/$1/fortran-poisson"
}

mkdir "$work/user"
cp -r "$root/clients/tests/package/CMakeLists.txt" "$root/clients/samples" "$work/user"
awk '/^```/ { inside = /c$/; next } inside' "$root/README.md" >"$work/user/example.c"

say "making the packages"
configure emulator
build emulator --target rocspx-bench rocspx_mpi -- --quiet
quietly cpack --config "$root/build/emulator/CPackConfig.cmake" -B "$work/packages"

say "find_package, on the unpacked .deb"
dpkg-deb -x "$work"/packages/*.deb "$work/deb"
build_user found -DCMAKE_PREFIX_PATH="$work/deb/usr"
quietly "$work/deb/usr/bin/rocspx-bench"

say "pkg-config, on the unpacked .tar.gz"
mkdir "$work/tar"
tar -xzf "$work"/packages/*.tar.gz -C "$work/tar" --strip-components 1
read -ra flags < <(PKG_CONFIG_PATH=$work/tar/lib/pkgconfig pkg-config --cflags --libs rocspx)
cc -std=c99 -Wall -Wextra -Werror "$work/user/example.c" "${flags[@]}" -o "$work/example"
LD_LIBRARY_PATH=$work/tar/lib expect_example "$work/example"
cc "$work/user/samples/heat.c" "${flags[@]}" -lm -o "$work/heat"
LD_LIBRARY_PATH=$work/tar/lib quietly "$work/heat"

# This build compiles each kernel file alone, so it fails on a missing #include that a batch hides.
say "FetchContent"
build_user fetched -DROCSPX_GIT_URL="file://$root" -DROCSPX_GIT_TAG="$commit"

say "pip, from a git URL to a wheel and from the wheel"
python3 -m venv "$work/python"
quietly "$work/python/bin/pip" wheel --no-deps -w "$work/wheel" --config-settings cmake.build-type=None \
  --config-settings cmake.define.ROCSPX_BATCH_KERNELS=ON "git+file://$root@$commit"
# Debian's NetworkX is too old for back ends, so only this run tests ours.
quietly "$work/python/bin/pip" install --no-compile "$work"/wheel/*.whl networkx
cd "$root/clients/tests/python"
"$work/python/bin/python" -B -m unittest
