// A model, and rows drawn from it, in the forms that other programs read.
#ifndef BOLTZLAB_CORE_IO_EXPORT_H_
#define BOLTZLAB_CORE_IO_EXPORT_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/io/model_file.h"
#include "core/io/result_table.h"
#include "core/model/machine.h"

namespace boltzlab {

// A weight's sign means nothing to a reader who does not know which label is 1. So this gives that
// label for each variable, or "" where the name says enough: for no and yes, ticks and thresholds.
std::vector<std::string> LabelsOfOne(std::span<const Variable> variables);

// The name with that label, for figures and for sentences: "sex = Male".
std::string ShownName(const Variable& variable);
std::vector<std::string> ShownNames(std::span<const Variable> variables);

// If any variable has such a label, each column that names variables gets one of labels at the end
// of the table: a_one for a, and variable_one for variable.
ResultTable WithLabelsOfOne(ResultTable table, std::span<const Variable> variables);

// The same distribution over spins t = 2 s - 1: the biases are the fields h and the weights the
// couplings J of p(t) = exp(sum h_i t_i + sum J_ab t_a t_b) / Z.
BoltzmannMachine InSpinCoding(BoltzmannMachine machine);

// a,b,weight; and low,high,kept after a bootstrap. Hidden units are called hidden1, hidden2, ...
std::string EdgesAsCsv(const NamedModel& model);

// kind,a,b,value, where kind is "field" or "coupling". If asked, a last row of the kind "constant"
// has what the exponent needs to give the model's own energies and ln Z, unless that is 0.
std::string SpinsAsCsv(const NamedModel& model, bool with_constant = false);

std::string ToGraphMl(const NamedModel& model);

// The line of names, and the rows under it: 0 and 1, or with `labels` the variables' own. A missing
// cell is NA.
std::string CsvHeader(std::span<const Variable> variables);
std::string CsvRows(std::span<const Variable> variables, const Observations& rows, bool labels);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_EXPORT_H_
