#include "flag_uses.h"

#include <string.h>

#include "common/fatal.h"

typedef struct flag_use {
  const char *flag;
  const char *functions;
  const char *assumed_value;
} flag_use;

/* Any function takes the flags that are not here. */
static const flag_use uses[] = {
    {"--transposeA", "spmv, gridding or transpose", "N"},
    {"--format", "spmv, csr2ell or csr2dia", "csr"},
    {"--max-fill", "spmv, csr2ell or csr2dia", NULL},
    {"--order", "spmv, sddmm or gridding", NULL},
    {"--real-matrix", "spmv", NULL},
    {"--second", "spgemm or add", NULL},
    {"--alpha", "spmv, sddmm or gridding", "1"},
    {"--beta", "spmv, sddmm or gridding", "0"},
    {"--vectors", "spmv, sddmm, gridding or solve", "1"},
    {"--y", "spmv or gridding", NULL},
    {"--x", "spmv, gridding or solve", NULL},
    {"--plan", "spmv or solve", "inplace"},
    {"--algorithm", "spmv or solve", NULL},
    {"--compensated", "spmv or solve", NULL},
    {"--stored", "spmv or solve", NULL},
    {"--tune", "spmv or solve", NULL},
    {"--free-source", "spmv or solve", NULL},
    {"--source", "vxm, bfs or sssp", NULL},
    {"--frontier", "vxm", NULL},
    {"--direction", "vxm or bfs", "either"},
    {"--window", "sssp", NULL},
    {"--eps", "spai or solve", NULL},
    {"--steps", "spai or solve", NULL},
    {"--power", "spai, fsai or solve", "1"},
    {"--solver", "solve", NULL},
    {"--precond", "solve", "none"},
    {"--tol", "solve", NULL},
    {"--max-iterations", "solve", NULL},
    {"--restart", "solve", NULL},
    {"--rhs", "solve, trsv or ilu", NULL},
    {"--uplo", "trsv", NULL},
    {"--ordering", "ilu or solve", "natural"},
    {"--shift", "solve", NULL},
    {"--relative-shift", "solve", NULL},
    {"--near-null", "solve", NULL},
    {"--block-size", "solve", NULL},
    {"--degree", "solve", NULL},
};

/* A function whose name says what it makes takes no flag that says otherwise. */
static bool contradicts(const char *function, const char *flag, const char *value) {
  static const char *const clashes[][3] = {{"csr2ell", "--format", "dia"},
                                           {"csr2dia", "--format", "ell"},
                                           {"transpose", "--transposeA", "N"}};
  for (size_t clash = 0; clash < sizeof clashes / sizeof *clashes; clash++)
    if (strcmp(function, clashes[clash][0]) == 0 && strcmp(flag, clashes[clash][1]) == 0)
      return strcmp(value, clashes[clash][2]) == 0;
  return false;
}

/* No function's name is a part of another's, so a search for the text is enough. */
void require_heeded(const char *function, const char *flag, const char *value) {
  for (const flag_use *use = uses; use < uses + sizeof uses / sizeof *uses; use++)
    if (strcmp(use->flag, flag) == 0 && strstr(use->functions, function) == NULL &&
        (use->assumed_value == NULL || strcmp(use->assumed_value, value) != 0))
      fatal("%s is for -f %s, not %s", flag, use->functions, function);
  if (contradicts(function, flag, value))
    fatal("-f %s cannot take %s %s", function, flag, value);
}

static void require_coherent_solve(const bench_case *model) {
  const preconditioner_kind kind = model->preconditioner;
  if (model->spai.adaptive && kind != PRECONDITION_SPAI)
    fatal("--eps needs --precond spai");
  if (model->spai.power > 1 && kind != PRECONDITION_SPAI && kind != PRECONDITION_FSAI)
    fatal("--power needs --precond spai or fsai");
  if ((model->ordering != ROCSPX_NATURAL || model->shift > 0 || model->relative_shift > 0) &&
      kind != PRECONDITION_ILU && kind != PRECONDITION_IC)
    fatal("--ordering, --shift and --relative-shift need --precond ilu or ic");
  if ((model->near_null_path != NULL || model->amg.block_size > 0 || model->amg.degree > 0) &&
      kind != PRECONDITION_AMG)
    fatal("--near-null, --block-size and --degree need --precond amg");
  if (model->stores_single && kind != PRECONDITION_AMG)
    fatal("in a solve, --stored needs --precond amg");
  if (model->solve.restart > 0 && model->solve.method != ROCSPX_GMRES &&
      model->solve.method != ROCSPX_FGMRES)
    fatal("--restart needs --solver gmres or fgmres");
  if (model->solve.method == ROCSPX_LSMR && kind != PRECONDITION_NONE)
    fatal("--solver lsmr takes no --precond");
}

static void require_own_copy(const bench_case *model, bool is_given, const char *flag) {
  if (is_given && model->plan.kind == ROCSPX_IN_PLACE)
    fatal("%s needs --plan packed or compressed", flag);
}

static void require_coherent_plan(const bench_case *model) {
  const rocspx_plan_options *plan = &model->plan;
  require_own_copy(model, plan->algorithm != NULL, "--algorithm");
  require_own_copy(model, model->stores_single && model->preconditioner != PRECONDITION_AMG,
                   "--stored");
  require_own_copy(model, plan->tune, "--tune");
  require_own_copy(model, plan->no_refresh, "--free-source");
  if (plan->tune && (plan->reproducible || plan->algorithm != NULL))
    fatal("--tune has no effect with %s", plan->reproducible ? "--reproducible" : "--algorithm");
}

static bool runs(const bench_case *model, const char *function) {
  return strcmp(model->function, function) == 0;
}

void require_coherent(const bench_case *model) {
  if (model->tile != 0 && model->tile_to != 0)
    fatal("give --tile or --tile-to, not both");
  if (model->keep_values && model->tile == 0 && model->tile_to == 0)
    fatal("--keep-values needs --tile or --tile-to");
  if (model->graph.has_source && model->graph.frontier > 0)
    fatal("give --source or --frontier, not both");
  if (model->spai.max_steps > 0 && !model->spai.adaptive)
    fatal("--steps needs --eps");
  if (runs(model, "solve"))
    require_coherent_solve(model);
  if (runs(model, "spmv") && model->max_fill > 0 && model->format == ROCSPX_CSR)
    fatal("--max-fill needs --format ell or dia");
  if (runs(model, "qr") && (model->tile != 0 || model->tile_to != 0 || model->index_types != 0))
    fatal("--tile, --tile-to and --indextype are for sparse matrices, not -f qr");
  require_coherent_plan(model);
  if ((model->graph.symmetrize || model->graph.pattern) && model->source.kind != SOURCE_EDGES)
    fatal("%s is only for --edges", model->graph.pattern ? "--pattern" : "--symmetrize");
  if (model->graph.renumber &&
      (model->source.kind != SOURCE_EDGES || model->tile != 0 || model->tile_to != 0))
    fatal("--renumber is only for --edges, with no tiling");
  if (model->graph.renumber && model->out_path != NULL &&
      (!is_graph_case(model) || runs(model, "vxm")))
    fatal("with --renumber, --out is for a function that has a result for each vertex");
  if (model->graph.columns[0] != NULL && model->source.kind != SOURCE_EDGES)
    fatal("--columns is only for --edges");
  if (model->graph.columns[2] != NULL && model->graph.pattern)
    fatal("--pattern reads no weight, but --columns names '%s' as one", model->graph.columns[2]);
}
