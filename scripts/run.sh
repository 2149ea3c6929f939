#!/usr/bin/env bash
# Builds for this machine's GPU, or else the emulator, and runs rocspx-bench with the given flags.
source "$(dirname "$0")/common.sh"

platform=$(find_platform)
install_platform "$platform"
[[ -f $root/build/$platform/build.ninja ]] || configure "$platform" -DBUILD_CLIENTS_TESTS=OFF
build "$platform" --target rocspx-bench
exec "$root/build/$platform/bin/rocspx-bench" "$@"
