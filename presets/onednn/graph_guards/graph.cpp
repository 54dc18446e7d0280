// Building a graph and cutting it into partitions.
//
// A graph's copy of an op shares its tensors with the original and writes its own links into them,
// which dangle once that graph is gone. So each graph gets an op of its own, rebuilt from the
// notes.
#include <mutex>

#include "../native/release.hpp"
#include "../workarounds/graph/direct_calls.hpp"
#include "logical_tensor.hpp"

namespace dnnl::graph_guards {
namespace {

void expect_new(const GraphNotes &graph, const OpNotes &added) {
    if (graph.op_ids.count(added.id))
        refuse("op", "an id that no other op of the graph has", added.label());
    std::set<std::size_t> own;
    for (const logical_tensor &output : added.outputs)
        if (graph.produced.count(output.get_id()) || !own.insert(output.get_id()).second)
            refuse(added.label(), "outputs that nothing else produces", describe(output));
}

// All else about shapes waits for the compile, but the search for fusions already reads these.
void check_convolution_ranks(const OpNotes &added) {
    if (added.kind != op::kind::Convolution) return;
    for (std::size_t input = 0; input < std::min<std::size_t>(added.inputs.size(), 2); ++input) {
        const int rank = added.inputs[input].data.ndims;
        if (rank >= 0 && rank < 3)
            refuse(text(added.label(), ": input ", input), "3 to 5 dimensions",
                   describe(added.inputs[input]));
    }
}

Ops producers_first(const Ops &ops) {
    std::map<std::size_t, std::vector<std::size_t>> consumers;
    for (const OpNotes &each : ops)
        for (const logical_tensor &output : each.outputs) consumers[output.get_id()];

    std::vector<std::size_t> waiting(ops.size()), ready;
    for (std::size_t index = 0; index < ops.size(); ++index) {
        for (const logical_tensor &input : ops[index].inputs) {
            const auto produced = consumers.find(input.get_id());
            if (produced == consumers.end()) continue;
            produced->second.push_back(index);
            ++waiting[index];
        }
        if (waiting[index] == 0) ready.push_back(index);
    }
    Ops ordered;
    for (std::size_t next = 0; next < ready.size(); ++next) {
        ordered.push_back(ops[ready[next]]);
        for (const logical_tensor &output : ordered.back().outputs)
            for (const std::size_t consumer : consumers[output.get_id()])
                if (--waiting[consumer] == 0) ready.push_back(consumer);
    }
    for (std::size_t index = 0; index < ops.size(); ++index)
        if (waiting[index]) refuse("graph", "no cycle", "one that feeds " + ops[index].label());
    return ordered;
}

}  // namespace

void note_graph(graph::graph &self) { attach(self, std::make_shared<GraphNotes>()); }

graph::status add_op(graph::graph &self, const op &added, bool allow_exception) {
    const auto graph = notes_of<GraphNotes>(self);
    const auto notes = notes_of<OpNotes>(added);
    if (!graph || !notes) return self.add_op(added, allow_exception);

    expect_new(*graph, *notes);
    check_convolution_ranks(*notes);
    const graph::status status = self.add_op(notes->rebuild(), allow_exception);
    if (status != graph::status::success) return status;
    graph->ops.push_back(*notes);
    graph->op_ids.insert(notes->id);
    for (const logical_tensor &output : notes->outputs) graph->produced.insert(output.get_id());
    return status;
}

void prepare_to_finalize(graph::graph &self) {
    const auto graph = notes_of<GraphNotes>(self);
    if (!graph || self.is_finalized()) return;
    graph->ops = producers_first(graph->ops);
    for (const OpNotes &each : producers_of_weights(graph->ops)) {
        self.add_op(each.rebuild());
        graph->hidden_op_ids.insert(each.id);
    }
#if ONEDNN_AT_LEAST(3, 6)
    // A finalized graph no longer tells it.
    self.get_fpmath_mode(graph->math_mode.mode, graph->math_mode.applies_to_integers);
#endif
}

std::vector<partition> get_partitions(graph::graph &self, partition::policy policy) {
    const auto graph = notes_of<GraphNotes>(self);
    if (!graph) return self.get_partitions(policy);

    const std::lock_guard lock(graph->partitioning);
    std::vector<partition> parts = self.get_partitions(policy);
    const auto is_hidden = [&](const partition &part) {
        return graph->hidden_op_ids.count(part.get_ops().at(0));
    };
    parts.erase(std::remove_if(parts.begin(), parts.end(), is_hidden), parts.end());
    std::map<std::size_t, PartitionNotes *> homes;
    for (partition &part : parts) {
        const auto notes = std::make_shared<PartitionNotes>(PartitionNotes{{}, graph, self.data_});
        for (const std::size_t id : part.get_ops()) homes[id] = notes.get();
        attach(part, notes);
    }
    for (const OpNotes &each : graph->ops)
        if (PartitionNotes *home = homes[each.id]) home->ops.push_back(each);
    return parts;
}

partition single_partition(const op &only, engine::kind kind) {
    const auto notes = notes_of<OpNotes>(only);
    if (!notes) return partition(only, kind);

    // oneDNN's constructor goes on after a failure of any of these steps.
    graph::graph alone(kind);
    note_graph(alone);
    add_op(alone, only, /*allow_exception=*/true);
    prepare_to_finalize(alone);
    alone.finalize();
    return get_partitions(alone, partition::policy::fusion).at(0);
}

}  // namespace dnnl::graph_guards
