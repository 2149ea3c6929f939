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
    {"--transposeA", "spmv or transpose", "N"},
    {"--format", "spmv, csr2ell or csr2dia", "csr"},
    {"--order", "spmv", NULL},
    {"--real-matrix", "spmv", NULL},
    {"--alpha", "spmv", "1"},
    {"--beta", "spmv", "0"},
    {"--vectors", "spmv", "1"},
    {"--y", "spmv", NULL},
    {"--x", "spmv or solve", NULL},
    {"--plan", "spmv or solve", "inplace"},
    {"--algorithm", "spmv or solve", NULL},
    {"--compensated", "spmv or solve", NULL},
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
    {"--rhs", "solve", NULL},
};

/* No function's name is a part of another's, so a search for the text is enough. */
void require_heeded(const char *function, const char *flag, const char *value) {
  for (const flag_use *use = uses; use < uses + sizeof uses / sizeof *uses; use++)
    if (strcmp(use->flag, flag) == 0 && strstr(use->functions, function) == NULL &&
        (use->assumed_value == NULL || strcmp(use->assumed_value, value) != 0))
      fatal("%s is for -f %s, not %s", flag, use->functions, function);
}

void require_coherent(const bench_case *model) {
  const bool solves = strcmp(model->function, "solve") == 0;
  if (model->tile != 0 && model->tile_to != 0)
    fatal("give --tile or --tile-to, not both");
  if (model->graph.has_source && model->graph.frontier > 0)
    fatal("give --source or --frontier, not both");
  if (model->spai.max_steps > 0 && !model->spai.adaptive)
    fatal("--steps needs --eps");
  if (solves && model->spai.adaptive && model->preconditioner != PRECONDITION_SPAI)
    fatal("--eps needs --precond spai");
  if (model->plan.algorithm != NULL && model->plan.kind != ROCSPX_PACKED)
    fatal("--algorithm needs --plan packed");
  if ((model->graph.symmetrize || model->graph.pattern) && model->source.kind != SOURCE_EDGES)
    fatal("%s is only for --edges", model->graph.pattern ? "--pattern" : "--symmetrize");
}
