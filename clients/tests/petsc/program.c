/* A PETSc program that knows nothing of rocspx. It solves equations on a square grid as its options
 * say, and prints a line for each solve, with the distance from the solution of PETSc's own LU.
 *
 *   -cases FILE    a line of options for each case, since starting MPI takes longer than a case
 *   -wind W        adds convection, which makes the matrix unsymmetric
 *   -fields N      gives each node N coupled unknowns, as blocks, with a near-null vector each
 *   -neumann       leaves the edges free, and attaches the null space
 *   -steps N       solves N times, with new values each time
 *   -widen         adds entries before the last step
 *   -spoil STEP    puts a zero on the diagonal in that step
 *   -transpose     solves with the transpose
 *   -guess         starts from the solution
 *   -shell         multiplies by a matrix that stores no entries */
#include <petscksp.h>

enum { SIDE = 15, NODES = SIDE * SIDE, MOST_FIELDS = 3, LINE_BYTES = 1024 };

typedef struct problem {
  PetscReal wind;
  PetscInt fields, steps, spoiled_step;
  PetscBool neumann, widen, transpose, guess, shell;
} problem;

static PetscErrorCode read_problem(problem *asked) {
  *asked = (problem){.fields = 1, .steps = 1, .spoiled_step = -1};
  PetscCall(PetscOptionsGetReal(NULL, NULL, "-wind", &asked->wind, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-fields", &asked->fields, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-steps", &asked->steps, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-spoil", &asked->spoiled_step, NULL));
  PetscCall(PetscOptionsHasName(NULL, NULL, "-neumann", &asked->neumann));
  PetscCall(PetscOptionsHasName(NULL, NULL, "-widen", &asked->widen));
  PetscCall(PetscOptionsHasName(NULL, NULL, "-transpose", &asked->transpose));
  PetscCall(PetscOptionsHasName(NULL, NULL, "-guess", &asked->guess));
  return PetscOptionsHasName(NULL, NULL, "-shell", &asked->shell);
}

/* Adds a multiple of the block that has 1 on its diagonal and 0.25 elsewhere. */
static PetscErrorCode add_block(Mat a, PetscInt row, PetscInt col, PetscReal factor) {
  PetscInt fields;
  PetscScalar block[MOST_FIELDS * MOST_FIELDS];
  PetscCall(MatGetBlockSize(a, &fields));
  for (PetscInt place = 0; place < fields * fields; place++)
    block[place] = place % (fields + 1) == 0 ? factor : factor / 4;
  return MatSetValuesBlocked(a, 1, &row, 1, &col, block, ADD_VALUES);
}

/* Later steps have conductivities so uneven that the first one's preconditioner is a poor one. */
static PetscReal conductivity(PetscInt node, PetscInt other, PetscInt step) {
  const PetscInt band = PetscMin(node, other) / (4 * SIDE);
  return PetscPowRealInt(10, band * step);
}

static PetscErrorCode add_node(Mat a, const problem *asked, PetscInt node, PetscInt step) {
  const PetscInt x = node % SIDE;
  const PetscInt others[] = {x > 0 ? node - 1 : -1, x < SIDE - 1 ? node + 1 : -1, node - SIDE,
                             node + SIDE};
  PetscReal diagonal = 0;
  for (int side = 0; side < 4; side++) {
    const PetscInt other = others[side];
    const PetscBool is_inside = other >= 0 && other < NODES;
    const PetscReal weight =
        conductivity(node, is_inside ? other : node, step) * (1 + (side == 0 ? asked->wind : 0));
    if (is_inside)
      PetscCall(add_block(a, node, other, -weight));
    if (is_inside || !asked->neumann)
      diagonal += weight;
  }
  if (asked->widen && step == asked->steps - 1)
    PetscCall(add_block(a, node, NODES - 1 - node, -0.001));
  const PetscBool is_spoiled = step == asked->spoiled_step && node == 2 * NODES / 3;
  return add_block(a, node, node, is_spoiled ? 0 : diagonal);
}

static PetscErrorCode assemble(Mat a, const problem *asked, PetscInt step) {
  PetscInt first, end;
  PetscCall(MatGetOwnershipRange(a, &first, &end));
  PetscCall(MatZeroEntries(a));
  for (PetscInt node = first / asked->fields; node < end / asked->fields; node++)
    PetscCall(add_node(a, asked, node, step));
  PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
  return MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY);
}

static PetscErrorCode attach_constants(Mat a, const problem *asked) {
  Vec constants[MOST_FIELDS];
  MatNullSpace space;
  for (PetscInt field = 0; field < asked->fields; field++) {
    PetscCall(MatCreateVecs(a, &constants[field], NULL));
    PetscCall(VecStrideSet(constants[field], field, 1.0 / SIDE));
  }
  PetscCall(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_FALSE, asked->fields, constants, &space));
  PetscCall(asked->neumann ? MatSetNullSpace(a, space) : MatSetNearNullSpace(a, space));
  for (PetscInt field = 0; field < asked->fields; field++)
    PetscCall(VecDestroy(&constants[field]));
  return MatNullSpaceDestroy(&space);
}

static PetscErrorCode create_matrix(const problem *asked, Mat *a) {
  const PetscInt size = NODES * asked->fields;
  PetscCall(MatCreate(PETSC_COMM_WORLD, a));
  PetscCall(MatSetSizes(*a, PETSC_DECIDE, PETSC_DECIDE, size, size));
  PetscCall(MatSetBlockSize(*a, asked->fields));
  PetscCall(MatSetFromOptions(*a));
  PetscCall(MatSetUp(*a));
  PetscCall(MatSetOption(*a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
  return asked->neumann || asked->fields > 1 ? attach_constants(*a, asked) : 0;
}

static PetscErrorCode solve(KSP ksp, const problem *asked, Vec b, Vec x) {
  return asked->transpose ? KSPSolveTranspose(ksp, b, x) : KSPSolve(ksp, b, x);
}

/* By GMRES on each rank's LU, which also serves a singular matrix once it is shifted. */
static PetscErrorCode solve_by_petsc(Mat a, const problem *asked, Vec b, Vec x) {
  KSP ksp;
  Mat aij;
  PetscCall(PetscOptionsInsertString(
      NULL, "-own_ksp_rtol 1e-14 -own_ksp_gmres_restart 200 -own_pc_type bjacobi "
            "-own_sub_pc_type lu -own_sub_pc_factor_shift_type nonzero"));
  PetscCall(MatConvert(a, MATAIJ, MAT_INITIAL_MATRIX, &aij));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
  PetscCall(KSPSetOptionsPrefix(ksp, "own_"));
  PetscCall(KSPSetOperators(ksp, a, aij));
  PetscCall(KSPSetFromOptions(ksp));
  PetscCall(solve(ksp, asked, b, x));
  PetscCall(MatDestroy(&aij));
  return KSPDestroy(&ksp);
}

static PetscErrorCode report(KSP ksp, Vec x, Vec expected) {
  KSPConvergedReason reason;
  PetscInt iterations;
  PetscReal distance, size;
  PetscCall(KSPGetConvergedReason(ksp, &reason));
  PetscCall(KSPGetIterationNumber(ksp, &iterations));
  PetscCall(VecNorm(expected, NORM_2, &size));
  PetscCall(VecAXPY(expected, -1, x));
  PetscCall(VecNorm(expected, NORM_2, &distance));
  return PetscPrintf(PETSC_COMM_WORLD, "solved: %s %" PetscInt_FMT " %g\n",
                     KSPConvergedReasons[reason], iterations, (double)(distance / size));
}

static PetscErrorCode run_step(KSP ksp, Mat a, const problem *asked) {
  Vec b, x, expected;
  Mat product = a;
  PetscCall(MatCreateVecs(a, &x, &b));
  PetscCall(VecDuplicate(x, &expected));
  PetscCall(VecSetRandom(x, NULL));
  PetscCall(MatMult(a, x, b));
  PetscCall(solve_by_petsc(a, asked, b, expected));
  if (asked->guess)
    PetscCall(VecCopy(expected, x));
  if (asked->shell)
    PetscCall(MatCreateComposite(PETSC_COMM_WORLD, 1, &a, &product));
  PetscCall(KSPSetOperators(ksp, product, a));
  PetscCall(solve(ksp, asked, b, x));
  PetscCall(report(ksp, x, expected));
  if (asked->shell)
    PetscCall(MatDestroy(&product));
  PetscCall(VecDestroy(&b));
  PetscCall(VecDestroy(&x));
  return VecDestroy(&expected);
}

static PetscErrorCode run_case(void) {
  problem asked;
  Mat a;
  KSP ksp;
  PetscCall(read_problem(&asked));
  PetscCall(create_matrix(&asked, &a));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
  PetscCall(KSPSetTolerances(ksp, 1e-11, PETSC_DEFAULT, PETSC_DEFAULT, 1000));
  PetscCall(KSPSetInitialGuessNonzero(ksp, asked.guess));
  PetscCall(KSPSetFromOptions(ksp));
  for (PetscInt step = 0; step < asked.steps; step++) {
    PetscCall(assemble(a, &asked, step));
    PetscCall(run_step(ksp, a, &asked));
  }
  PetscCall(KSPDestroy(&ksp));
  return MatDestroy(&a);
}

int main(int argc, char **argv) {
  char line[LINE_BYTES] = "";
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(PetscOptionsGetString(NULL, NULL, "-cases", line, sizeof line, NULL));
  FILE *cases = fopen(line, "r");
  PetscCheck(cases != NULL, PETSC_COMM_WORLD, PETSC_ERR_FILE_OPEN, "cannot open '%s'", line);
  while (fgets(line, sizeof line, cases) != NULL) {
    line[strcspn(line, "\n")] = '\0';
    PetscCall(PetscOptionsClear(NULL));
    PetscCall(PetscOptionsInsertString(NULL, line));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "case: %s\n", line));
    PetscCall(run_case());
  }
  (void)fclose(cases);
  return PetscFinalize();
}
