#include "harness/language/memory.hpp"

#include <algorithm>

namespace clvet::language {

CheckedMemory::CheckedMemory(const std::vector<Object>& objects, const Buffers& buffers)
    : objects_(objects), cells_(objects.size()) {
  for (size_t i = 0; i < objects_.size(); ++i) {
    if (objects_[i].length != 0) continue;
    for (const uint32_t word : buffers.at(objects_[i].name)) cells_[i].push_back({word, true});
    objects_[i].length = cells_[i].size();
  }
}

void CheckedMemory::start_group(size_t items) {
  ++group_;
  pass_barrier(UINT64_MAX);
  for (size_t i = 0; i < objects_.size(); ++i) {
    if (objects_[i].space != Space::global)
      cells_[i].assign(objects_[i].length * (objects_[i].space == Space::own ? items : 1), {});
  }
}

void CheckedMemory::pass_barrier(uint64_t spaces) {
  for (size_t space = 0; space < epochs_.size(); ++space) epochs_[space] += spaces >> space & 1;
}

uint64_t CheckedMemory::offset(uint64_t pointer, uint64_t index) const {
  const Object& object = objects_[pointer >> 32];
  if (index > object.length - (pointer & UINT32_MAX)) throw Rejected(object.name + " is indexed out of bounds");
  return pointer + index;
}

CheckedMemory::Cell& CheckedMemory::touch(size_t item, uint64_t pointer, bool writes) {
  offset(pointer, 1);
  const Object& object = objects_[pointer >> 32];
  Cell& cell =
      cells_[pointer >> 32][(object.space == Space::own ? item * object.length : 0) + (pointer & UINT32_MAX)];
  if (object.space != Space::own) {
    const size_t epoch = epochs_.at(static_cast<size_t>(object.space));
    const auto clashes = [&](const Use& use) {
      return (use.group != nobody && use.group != group_) ||
             (use.epoch == epoch && (use.item != item || item == several));
    };
    if (clashes(cell.written) || cell.is_copy_target || (writes && (clashes(cell.read) || cell.is_copy_source))) {
      throw Rejected("there is a race on " + object.name);
    }
    Use& use = writes ? cell.written : cell.read;
    use = {epoch, use.epoch == epoch && use.item != item ? several : item,
           use.group == nobody || use.group == group_ ? group_ : several};
  }
  if (!writes && !cell.is_initialised) throw Rejected(object.name + " is read uninitialised");
  cell.is_initialised = true;
  return cell;
}

uint64_t CheckedMemory::load(size_t item, uint64_t pointer) { return touch(item, pointer, false).value; }

void CheckedMemory::store(size_t item, uint64_t pointer, uint64_t value) {
  touch(item, pointer, true).value = value;
}

void CheckedMemory::forget(size_t item, size_t object) {
  std::fill_n(&cells_[object][item * objects_[object].length], objects_[object].length, Cell{});
}

void CheckedMemory::start_copy(uint64_t to, uint64_t from, size_t count) {
  if (is_copying_ || count == 0) throw Rejected("a copy is empty, or starts before the last was waited for");
  is_copying_ = true;
  for (size_t i = 0; i < count; ++i) {
    Cell& source = touch(several, offset(from, i), false);
    Cell& target = touch(several, offset(to, i), true);
    target.value = source.value;
    source.is_copy_source = target.is_copy_target = true;
  }
}

void CheckedMemory::finish_copy() {
  if (!is_copying_) throw Rejected("an event is waited for twice");
  is_copying_ = false;
  for (size_t i = 0; i < objects_.size(); ++i) {
    if (objects_[i].space == Space::own) continue;
    const size_t epoch = epochs_.at(static_cast<size_t>(objects_[i].space));
    for (Cell& cell : cells_[i]) {
      // Local results may be read at once. Anything else takes a barrier after the wait.
      const bool is_readable = cell.is_copy_target && objects_[i].space == Space::local;
      if (cell.is_copy_target) cell.written = is_readable ? Use{} : Use{epoch, several, group_};
      if (cell.is_copy_source || is_readable) cell.read = {epoch, several, cell.read.group};
      cell.is_copy_source = cell.is_copy_target = false;
    }
  }
}

Buffers CheckedMemory::global_contents() const {
  Buffers buffers;
  for (size_t i = 0; i < objects_.size(); ++i) {
    if (objects_[i].space != Space::global) continue;
    for (const Cell& cell : cells_[i]) buffers[objects_[i].name].push_back(static_cast<uint32_t>(cell.value));
  }
  return buffers;
}

}  // namespace clvet::language
