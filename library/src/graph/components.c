#include <rocspx/analytics.h>

#include "graph/graph.h"

rocspx_status rocspx_connected_components(rocspx_graph *graph, rocspx_dense labels) {
  API_CALL();
  REQUIRE_POINTER(graph);
  TRY(check_index_output(graph, &labels, "labels"));
  TRY(graph_enter(graph));
  const components_args args = {&graph->data, graph->is_symmetric, labels};
  if (labels.rows > 0)
    TRY_DEVICE(launch_components(graph->memory.context->stream, &args));
  return ROCSPX_OK;
}
