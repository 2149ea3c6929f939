#include "options.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/fatal.h"
#include "flag_uses.h"
#include "functions.h"
#include "help.h"
#include "suites.h"

typedef struct given_flag {
  const char *flag;
  const char *value;
} given_flag;

typedef struct command {
  run_settings *settings;
  bench_case model; /* of each case, but for its matrix and precision */
  case_list sources;
  const char *precisions;
  given_flag *case_flags; /* those that describe a case, which a suite cannot take */
  int case_flag_count;
  const char *flag; /* the one being read, and its value */
  char *value;
} command;

static int64_t whole_number(const command *line, int64_t least, int64_t most) {
  char *stop = NULL;
  errno = 0;
  const int64_t number = strtoll(line->value, &stop, 10);
  if (stop == line->value || *stop != '\0' || errno != 0 || number < least || number > most)
    fatal("%s is '%s'; use a whole number from %" PRId64 " to %" PRId64, line->flag, line->value,
          least, most);
  return number;
}

static double positive_number(const command *line) {
  char *stop = NULL;
  const double number = strtod(line->value, &stop);
  if (*stop != '\0' || !(number > 0))
    fatal("%s is '%s'; use a number above 0, such as 0.5", line->flag, line->value);
  return number;
}

static double share(const command *line) {
  const double number = positive_number(line);
  if (number > 1)
    fatal("%s is '%s'; use a share up to 1, such as 0.01", line->flag, line->value);
  return number;
}

/* A real number, or a complex one such as 1-2i. A comma is refused, as it may be a decimal one. */
static rocspx_scalar scalar(const command *line) {
  char *stop = NULL;
  const double first = strtod(line->value, &stop);
  if (stop != line->value && *stop == '\0')
    return rocspx_real(first);
  if (stop != line->value && strcmp(stop, "i") == 0)
    return rocspx_complex(0, first);
  const char *rest = stop;
  const double second = strtod(rest, &stop);
  if (rest == line->value || (*rest != '+' && *rest != '-') || strcmp(stop, "i") != 0)
    fatal("%s is '%s'; use a number such as -0.5 or 1+2i", line->flag, line->value);
  return rocspx_complex(first, second);
}

/* The position of the value among choices that are written as "one|two|three". */
static int choice(const command *line, const char *choices) {
  int position = 0;
  for (const char *word = choices; *word != '\0'; position++) {
    const size_t length = strcspn(word, "|");
    if (strlen(line->value) == length && strncmp(word, line->value, length) == 0)
      return position;
    word += word[length] == '|' ? length + 1 : length;
  }
  fatal("%s is '%s'; use %s", line->flag, line->value, choices);
}

static void add_source(command *line, source_kind kind, const char *name) {
  case_list_append(&line->sources, (bench_case){.source = {kind, name}});
}

/* Whether the flag being read has this name. */
static bool is(const command *line, const char *name) {
  return strcmp(line->flag, name) == 0;
}

static bool read_run_flag(command *line) {
  run_settings *settings = line->settings;
  if (is(line, "-i") || is(line, "--iters"))
    settings->timed_calls = whole_number(line, 1, INT_MAX);
  else if (is(line, "-v") || is(line, "--verify"))
    settings->verify = choice(line, "0|1") == 1;
  else if (is(line, "-d") || is(line, "--device"))
    settings->device = (int)whole_number(line, 0, INT_MAX);
  else if (is(line, "--json"))
    settings->json = true;
  else if (is(line, "--suite"))
    line->model.suite = line->value;
  else
    return false;
  return true;
}

static bool read_matrix_flag(command *line) {
  bench_case *model = &line->model;
  if (is(line, "--mtx"))
    add_source(line, SOURCE_MTX, line->value);
  else if (is(line, "--gen"))
    add_source(line, SOURCE_GENERATOR, line->value);
  else if (is(line, "--tile"))
    model->tile = whole_number(line, 1, INT_MAX);
  else if (is(line, "--tile-to"))
    model->tile_to = whole_number(line, 1, INT64_C(1) << 40);
  else if (is(line, "--keep-values"))
    model->keep_values = true;
  else if (is(line, "-r") || is(line, "--precision"))
    line->precisions = line->value;
  else if (is(line, "--indextype"))
    model->index_types = "smd"[choice(line, "s|m|d")];
  else
    return false;
  return true;
}

static bool read_product_flag(command *line) {
  static const rocspx_format formats[] = {ROCSPX_CSR, ROCSPX_ELL, ROCSPX_DIA};
  bench_case *model = &line->model;
  if (is(line, "--transposeA"))
    model->operation = (rocspx_operation)choice(line, "N|T|C");
  else if (is(line, "--format"))
    model->format = formats[choice(line, "csr|ell|dia")];
  else if (is(line, "--max-fill"))
    model->max_fill = positive_number(line);
  else if (is(line, "--order"))
    model->column_major = choice(line, "row|column") == 1;
  else if (is(line, "--real-matrix"))
    model->real_matrix = true;
  else if (is(line, "--alpha"))
    model->alpha = scalar(line);
  else if (is(line, "--beta"))
    model->beta = scalar(line);
  else if (is(line, "--vectors"))
    model->vectors = whole_number(line, 1, 1 << 20);
  else if (is(line, "--second"))
    model->second_path = line->value;
  else if (is(line, "--x"))
    model->x_path = line->value;
  else if (is(line, "--y"))
    model->y_path = line->value;
  else
    return false;
  return true;
}

static bool read_plan_flag(command *line) {
  rocspx_plan_options *plan = &line->model.plan;
  if (is(line, "--plan"))
    plan->kind = (rocspx_plan_kind)choice(line, "inplace|packed|compressed");
  else if (is(line, "--algorithm"))
    plan->algorithm = line->value;
  else if (is(line, "--reproducible"))
    plan->reproducible = 1;
  else if (is(line, "--compensated"))
    plan->compensated = 1;
  else if (is(line, "--stored"))
    line->model.stores_single = choice(line, "s|c") >= 0;
  else if (is(line, "--tune"))
    plan->tune = 1;
  else if (is(line, "--free-source"))
    plan->no_refresh = 1;
  else
    return false;
  return true;
}

/* Cuts FROM,TO[,WEIGHT] in place. */
static void read_columns(const command *line, graph_case *graph) {
  int count = 0;
  bool has_empty_name = false;
  for (const char *name = line->value; name != NULL; count++) {
    has_empty_name = has_empty_name || strchr(",", name[strspn(name, " ")]) != NULL;
    name = strchr(name, ',');
    name = name != NULL ? name + 1 : NULL;
  }
  if (count < 2 || count > 3 || has_empty_name)
    fatal("%s is '%s'; use FROM,TO or FROM,TO,WEIGHT, each a heading or a number from 1",
          line->flag, line->value);
  char *rest = NULL;
  for (int role = 0; role < 3; role++) {
    const char *name = strtok_r(role == 0 ? line->value : NULL, ",", &rest);
    graph->columns[role] = name != NULL ? name + strspn(name, " ") : NULL;
  }
}

static bool read_graph_flag(command *line) {
  graph_case *graph = &line->model.graph;
  graph->has_source = graph->has_source || is(line, "--source");
  if (is(line, "--edges"))
    add_source(line, SOURCE_EDGES, line->value);
  else if (is(line, "--columns"))
    read_columns(line, graph);
  else if (is(line, "--symmetrize"))
    graph->symmetrize = true;
  else if (is(line, "--pattern"))
    graph->pattern = true;
  else if (is(line, "--renumber"))
    graph->renumber = true;
  else if (is(line, "--source"))
    graph->source_name = line->value;
  else if (is(line, "--frontier"))
    graph->frontier = share(line);
  else if (is(line, "--direction"))
    graph->direction = (rocspx_direction)choice(line, "either|push|pull");
  else if (is(line, "--window"))
    graph->window = positive_number(line);
  else
    return false;
  return true;
}

static bool read_spai_flag(command *line) {
  rocspx_spai_options *options = &line->model.spai;
  if (is(line, "--eps")) {
    options->adaptive = 1;
    options->eps = positive_number(line);
  } else if (is(line, "--steps")) {
    options->max_steps = whole_number(line, 1, INT_MAX);
  } else {
    return false;
  }
  return true;
}

static bool read_solve_flag(command *line) {
  static const rocspx_solve_method methods[] = {ROCSPX_CG,     ROCSPX_BICGSTAB, ROCSPX_GMRES,
                                                ROCSPX_FGMRES, ROCSPX_MINRES,   ROCSPX_LSMR};
  bench_case *model = &line->model;
  if (is(line, "--solver"))
    model->solve.method = methods[choice(line, "cg|bicgstab|gmres|fgmres|minres|lsmr")];
  else if (is(line, "--precond"))
    model->preconditioner = (preconditioner_kind)choice(line, "none|jacobi|spai|fsai|ilu|ic|amg");
  else if (is(line, "--power"))
    model->spai.power = whole_number(line, 1, INT_MAX);
  else if (is(line, "--tol"))
    model->solve.tolerance = positive_number(line);
  else if (is(line, "--max-iterations"))
    model->solve.max_iterations = whole_number(line, 1, INT64_MAX);
  else if (is(line, "--restart"))
    model->solve.restart = whole_number(line, 1, INT_MAX);
  else if (is(line, "--uplo"))
    model->triangle = (rocspx_triangle)choice(line, "L|U");
  else if (is(line, "--ordering"))
    model->ordering = (rocspx_ordering)choice(line, "natural|multicolour");
  else if (is(line, "--shift"))
    model->shift = positive_number(line);
  else if (is(line, "--relative-shift"))
    model->relative_shift = positive_number(line);
  else if (is(line, "--near-null"))
    model->near_null_path = line->value;
  else if (is(line, "--block-size"))
    model->amg.block_size = whole_number(line, 1, ROCSPX_AMG_MAX_NEAR_NULL);
  else if (is(line, "--degree"))
    model->amg.degree = whole_number(line, 1, ROCSPX_AMG_MAX_DEGREE);
  else if (is(line, "--rhs"))
    model->rhs_path = line->value;
  else
    return false;
  return true;
}

static bool read_case_flag(command *line) {
  if (is(line, "-f") || is(line, "--function"))
    line->model.function = find_function(line->value)->name;
  else if (is(line, "--out"))
    line->model.out_path = line->value;
  else
    return read_matrix_flag(line) || read_product_flag(line) || read_plan_flag(line) ||
           read_graph_flag(line) || read_spai_flag(line) || read_solve_flag(line);
  return true;
}

static bool is_switch(const command *line) {
  return is(line, "--json") || is(line, "--reproducible") || is(line, "--compensated") ||
         is(line, "--renumber") || is(line, "--real-matrix") || is(line, "--symmetrize") ||
         is(line, "--pattern") || is(line, "--keep-values") || is(line, "--tune") ||
         is(line, "--free-source");
}

/* Takes "--flag value" or "--flag=value", and returns how many words it used. */
static int read_flag(command *line, char **words) {
  char *equals = strchr(words[0], '=');
  if (equals != NULL)
    *equals = '\0';
  line->flag = words[0];
  if (is(line, "-h") || is(line, "--help"))
    exit_with_help();
  if (is(line, "--version"))
    exit_with_version();
  if (is_switch(line) && equals != NULL)
    fatal("%s takes no value", line->flag);

  const bool takes_next_word = !is_switch(line) && equals == NULL;
  line->value = equals != NULL ? equals + 1 : words[1];
  if (takes_next_word && line->value == NULL)
    fatal("%s is not a flag, or lacks its value; see --help", line->flag);
  if (read_case_flag(line))
    line->case_flags[line->case_flag_count++] = (given_flag){line->flag, line->value};
  else if (!read_run_flag(line))
    fatal("%s is not a flag; see --help", line->flag);
  return takes_next_word ? 2 : 1;
}

/* Whether it is a number or a name is known only after all flags. */
static void read_source_number(graph_case *graph) {
  const command given = {.flag = "--source", .value = (char *)graph->source_name};
  if (graph->has_source && !graph->renumber)
    graph->source = whole_number(&given, 0, INT_MAX);
}

static void list_cases(command *line, case_list *list) {
  read_source_number(&line->model.graph);
  for (int given = 0; given < line->case_flag_count; given++)
    require_heeded(line->model.function, line->case_flags[given].flag,
                   line->case_flags[given].value);
  if (line->sources.count == 0)
    add_source(line, SOURCE_GENERATOR, "small");
  for (int source = 0; source < line->sources.count; source++) {
    line->model.source = line->sources.cases[source].source;
    require_coherent(&line->model);
    append_precisions(list, line->model, line->precisions);
  }
  if (line->model.out_path != NULL && list->count > 1)
    fatal("--out takes the result of one case, and there are %d", list->count);
}

void parse_command_line(int argc, char **argv, run_settings *settings, case_list *list) {
  *settings = (run_settings){.verify = true};
  command line = {.settings = settings,
                  .case_flags = allocate(argc, sizeof(given_flag)),
                  .model = {.function = "spmv", .alpha = rocspx_real(1)}};
  for (int word = 1; word < argc;)
    if (argv[word][0] == '-')
      word += read_flag(&line, argv + word);
    else
      add_source(&line, SOURCE_MTX, argv[word++]);

  if (line.model.suite == NULL)
    list_cases(&line, list);
  else if (line.case_flag_count > 0 || line.sources.count > 0)
    fatal("--suite sets its own cases, so it cannot take %s",
          line.case_flag_count > 0 ? line.case_flags[0].flag : "a matrix");
  else
    append_suite(list, line.model);
  free(line.sources.cases);
  free(line.case_flags);
}
