// Reads what Table::ToCsv wrote, cell for cell.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_READ_TABLE_H_
#define BOLTZLAB_EXPERIMENTS_RUN_READ_TABLE_H_

#include <filesystem>
#include <string>

#include "core/io/input.h"
#include "experiments/harness/table.h"

namespace boltzlab {

// Each throws an InputError that names the file and the row.
Table ReadTable(Input input);
// If there is no such file, it takes the FILE.gz that a reference keeps in its place.
Table ReadTable(const std::filesystem::path& file);
bool HasTable(const std::filesystem::path& file);

Table ReadRunTable(const std::filesystem::path& folder, const std::string& name);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_READ_TABLE_H_
