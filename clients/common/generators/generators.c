#include "common/generators/generators.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/fatal.h"
#include "common/generators/patterns.h"

const generator generators[] = {
    {"stencil5", "5-point stencil on SIZE^2", 4096, 46340, generate_stencil5},
    {"stencil7", "7-point stencil on SIZE^3", 256, 1290, generate_stencil7},
    {"stencil27", "27-point stencil on SIZE^3", 160, 1290, generate_stencil27},
    {"fem", "27-point stencil on SIZE^3 with 3 x 3 blocks", 80, 894, generate_fem},
    {"mesh", "near neighbours among SIZE^3 points in Morton order", 176, 1024, generate_mesh},
    {"circuit", "SIZE rows: a loose band, far entries, 16 dense rows", 1 << 23, INT32_MAX,
     generate_circuit},
    {"rmat", "Graph500 graph of 2^SIZE vertices", 22, 30, generate_rmat},
    {"uniform", "SIZE rows of 16 random columns", 1 << 22, INT32_MAX, generate_uniform},
    {"wide", "SIZE rows of 4096 random columns out of 2^20", 16384, 1 << 24, generate_wide},
    {"nufft2d", "radial samples of a SIZE^2 grid, 6 x 6 cells each", 1024, 32768, generate_nufft2d},
    {"nufft3d", "radial samples of a SIZE^3 grid, 4 x 4 x 4 cells each", 256, 1290,
     generate_nufft3d},
    {"nufft3d_large", "8 times its spokes, 6 x 6 x 6 cells each; only for -f gridding", 256, 1290,
     NULL},
    {"road", "SIZE^2 grid with 70% of its edges", 2048, 46340, generate_road},
    {"convdiff", "convection-diffusion on SIZE^3", 64, 1290, generate_convdiff},
    {"poisson", "Poisson's equation on SIZE^3", 128, 1290, generate_poisson},
    {"aniso", "the same, with weak couplings along the slowest axis", 128, 1290, generate_aniso},
    {"hpcg", "27-point stencil on SIZE^3 with constant values", 160, 1290, generate_hpcg},
    {"diffusion", "stencil7 with symmetric random values", 256, 1290, generate_diffusion},
    {"diffusion27", "stencil27 with symmetric random values", 160, 1290, generate_diffusion27},
    {"small", "stencil5 at a size that launches bound", 100, 46340, generate_stencil5},
    {"medium", "mesh at a size that launches bound", 40, 1024, generate_mesh},
    {NULL, NULL, 0, 0, NULL},
};

static int64_t parse_size(const generator *chosen, const char *text) {
  char *stop = NULL;
  const int64_t size = strtoll(text, &stop, 10);
  if (*stop != '\0' || size < 1 || size > chosen->largest_size)
    fatal("the size of %s is '%s'; use a whole number from 1 to %" PRId64, chosen->name, text,
          chosen->largest_size);
  return size;
}

static const generator *find_generator(const char *specification, int64_t *size) {
  const size_t length = strcspn(specification, ":");
  for (const generator *known = generators; known->name != NULL; known++)
    if (strlen(known->name) == length && strncmp(known->name, specification, length) == 0) {
      *size = specification[length] == ':' ? parse_size(known, specification + length + 1)
                                           : known->default_size;
      return known;
    }
  fatal("there is no generator '%s'; --help lists them", specification);
}

rocspx_matrix_desc generate_matrix(const char *specification) {
  int64_t size = 0;
  const generator *chosen = find_generator(specification, &size);
  if (chosen->generate == NULL)
    fatal("%s is never stored as a matrix; use -f gridding", chosen->name);
  return chosen->generate(size);
}

trajectory generate_trajectory(const char *specification) {
  int64_t size = 0;
  const generator *chosen = find_generator(specification, &size);
  return trajectory_of(chosen->name, size);
}
