#!/usr/bin/env bash
# Checks format, lint and layers. With file names, clang-tidy looks at those alone.
source "$(dirname "$0")/common.sh"
cd "$root"

install_platform emulator "${lint_packages[@]}"
if [[ ! -x build/tools/bin/mypy ]]; then
  say "installing ruff and mypy into build/tools"
  python3 -m venv build/tools
  build/tools/bin/pip install -q --no-compile ruff==0.14.10 mypy==1.19.1 matplotlib==3.10.7 numpy==2.2.6
fi

list() { git ls-files --cached --others --exclude-standard "$@"; }

list '*.c' '*.h' '*.cpp' '*.hpp' '*.hip' | xargs clang-format --dry-run --Werror
list '*.sh' .ci/run | xargs shellcheck --external-sources --source-path=SCRIPTDIR
build/tools/bin/ruff format --quiet --diff
build/tools/bin/ruff check --quiet
list '*.py' ':!clients/tests' | xargs build/tools/bin/mypy --no-error-summary
python3 scripts/check_layers.py
python3 scripts/check_abi.py
python3 scripts/generate_fortran.py --check

# Kernels are checked as the emulator builds them, since there they are plain C++. Files that only
# a vendor's compiler can read are left to its warnings.
configure emulator -B build/lint -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
  -DROCSPX_FUZZ=ON -DROCSPX_FORTRAN=OFF -DROCSPX_BATCH_KERNELS=$(($# == 0))
(($# > 0)) || mapfile -t all < <(sed -n 's/^ *"file": "\(.*\)".*/\1/p' build/lint/compile_commands.json | sort -u)

# The path analyser knows nothing of a launch's shape, and is slow on templates. So kernels are
# left to the sanitizers, under which they run. In C, a function with loops uses up whatever budget
# it is given, and the default of 225,000 states takes two seconds each time.
budget=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=30000})
for file in "$@" "${all[@]}"; do
  case $file in
  *.hip) echo "'--checks=-clang-analyzer-*' '$file'" ;;
  */Unity/*) echo "--config-file=clients/tests/.clang-tidy '$file'" ;; # batches of tests
  *) echo "'$file'" ;;
  esac
done | xargs -P "$(nproc)" -L 1 clang-tidy -p build/lint --quiet "${budget[@]}" 2>&1 |
  sed '/warnings\? generated/d'
say "lint passed"
