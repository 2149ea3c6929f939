#!/usr/bin/env bash
# Runs the cases of docs/performance.md, and prints their JSON for scripts/performance.py.
# Usage: measure.sh FOLDER [PART...]   The folder has the real matrices as NAME.mtx, and a part is one
# of the functions below. It needs the benchmark that scripts/run.sh has built.
source "$(dirname "$0")/common.sh"

folder=${1:?name the folder of the real matrices}
program=$root/build/$(find_platform)/bin/rocspx-bench
bench() { "$program" --json "$@"; }

# Those that ILU can factorise, those that are square, and all.
factorable=("$folder"/{G2_circuit,apache1,crystm03,rail_79841,bcsstk38,epb3,Na5,s1rmq4m1}.mtx)
graphs=("$folder"/{cnr-2000,com-DBLP}.mtx)
square=("${factorable[@]}" "$folder/ex40.mtx" "${graphs[@]}")
real=("${square[@]}" "$folder/landmark.mtx")
generated=(--gen poisson --gen hpcg:80 --gen mesh:100)

suite() { bench --suite all; }

products() {
  for plan in inplace packed compressed; do
    bench "${real[@]}" --plan $plan -i 5000
    bench "${real[@]}" --plan $plan --tile-to 50000000 --keep-values
  done
}

many_vectors() {
  wide() { bench "${generated[@]}" "${square[@]}" -i 200 "$@"; }
  for vectors in 8 9 16 17 32 33 64 65 128 129; do wide -r s --vectors $vectors; done
  wide -r s --vectors 32 --plan packed
  wide -r s --vectors 32 --order column
  wide -r d --vectors 32
  for vectors in 32 128; do wide -r s --vectors $vectors -f sddmm; done
}

algebra() {
  bench -f spgemm "${generated[@]}" "${square[@]}"
  bench -f ilu "${generated[@]}" "${factorable[@]}" -i 6
}

analytics() {
  for function in bfs sssp pagerank components triangles; do
    bench -f $function -r s "${graphs[@]}"
  done
  for function in bfs sssp; do # from the vertex with the most edges, as Gunrock was run
    bench -f $function -r s "$folder/cnr-2000.mtx" --source 217849
    bench -f $function -r s "$folder/com-DBLP.mtx" --source 22804
  done
}

reading() { bench -f info "$folder/landmark.mtx" "${graphs[@]}"; }

solves() {
  bench -f solve --solver cg --precond amg --rhs ones --gen poisson --gen poisson:256 --gen aniso \
    "$folder"/{G2_circuit,apache1}.mtx
  for preconditioner in amg ilu; do
    bench -f solve --precond $preconditioner --plan packed --gen convdiff:128
  done
}

parts=("${@:2}")
((${#parts[@]} > 0)) || parts=(suite products many_vectors algebra analytics solves reading)
for part in "${parts[@]}"; do "$part"; done
