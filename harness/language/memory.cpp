#include "harness/language/memory.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace clvet::language {

Pointer Pointer::moved(Exact count, size_t bytes) const {
  const Exact place = offset + count * bytes;
  if (place < first || place > end) throw Rejected("an index is out of bounds");
  return {object, static_cast<uint32_t>(place), first, end};
}

CheckedMemory::CheckedMemory(const std::vector<Object>& objects, const Buffers& buffers, size_t local_slots,
                             size_t global_slots)
    : objects_(objects), contents_(objects.size()) {
  for (size_t i = 0; i < objects_.size(); ++i) {
    const Object& object = objects_[i];
    Contents& contents = contents_[i];
    contents.is_given = object.is_argument && buffers.contains(object.name);
    if (contents.is_given) {
      for (const uint32_t word : buffers.at(object.name)) {
        for (const int shift : {0, 8, 16, 24}) contents.bytes.push_back(static_cast<uint8_t>(word >> shift));
      }
    } else {
      const size_t count = !object.is_argument ? 1 : object.space == Space::local ? local_slots : global_slots;
      contents.bytes.assign(count * object.bytes, uninitialised);
    }
    contents.size = contents.bytes.size();
  }
}

void CheckedMemory::start_group(size_t items) {
  ++group_;
  pass_barrier(UINT64_MAX);
  pointers_.clear();
  for (size_t i = 0; i < objects_.size(); ++i) {
    const Space space = objects_[i].space;
    // What came before the first group set up the program's variables.
    if (space == Space::local || group_ == 1) contents_[i].histories.clear();
    if (space == Space::own || space == Space::local)
      contents_[i].bytes.assign(contents_[i].size * (space == Space::own ? items : 1), uninitialised);
  }
}

void CheckedMemory::pass_barrier(uint64_t spaces) {
  for (size_t space = 0; space < epochs_.size(); ++space) epochs_[space] += spaces >> space & 1;
}

Pointer CheckedMemory::address_of(size_t object) const {
  return {static_cast<uint32_t>(object), 0, 0, static_cast<uint32_t>(contents_[object].size)};
}

int16_t* CheckedMemory::bytes_at(size_t item, const Pointer& pointer) {
  Contents& contents = contents_[pointer.object];
  return contents.bytes.data() + (objects_[pointer.object].space == Space::own ? item * contents.size : 0) +
         pointer.offset;
}

CheckedMemory::History* CheckedMemory::histories_at(const Pointer& pointer, size_t bytes) {
  const Object& object = objects_[pointer.object];
  if (pointer.offset + bytes > pointer.end) throw Rejected(object.name + " is indexed out of bounds");
  if (object.space == Space::own || object.space == Space::constant) return nullptr;
  std::vector<History>& histories = contents_[pointer.object].histories;
  histories.resize(std::max(histories.size(), pointer.offset + bytes));
  return histories.data() + pointer.offset;
}

CheckedMemory::Use CheckedMemory::use_now(size_t item, const Pointer& pointer) const {
  return {epochs_.at(static_cast<size_t>(objects_[pointer.object].space)), static_cast<uint32_t>(item), group_};
}

bool CheckedMemory::clashes(const Use& earlier, const Use& now) {
  return (earlier.group != nobody && earlier.group != now.group) ||
         (earlier.item != nobody && earlier.epoch == now.epoch &&
          (earlier.item != now.item || now.item == several));
}

void CheckedMemory::add(Use& earlier, const Use& now) {
  const bool joins_another = earlier.item != nobody && earlier.epoch == now.epoch && earlier.item != now.item;
  earlier = {now.epoch, joins_another ? several : now.item,
             earlier.group == nobody || earlier.group == now.group ? now.group : several};
}

void CheckedMemory::touch(size_t item, const Pointer& pointer, size_t bytes, bool writes) {
  History* const first = histories_at(pointer, bytes);
  if (first == nullptr) return;
  const Use now = use_now(item, pointer);
  for (History* history = first; history != first + bytes; ++history) {
    if (clashes(history->written, now) || clashes(history->combined, now) || history->is_copy_target ||
        (writes && (clashes(history->read, now) || history->is_copy_source))) {
      throw Rejected("there is a race on " + objects_[pointer.object].name);
    }
    add(writes ? history->written : history->read, now);
  }
}

void CheckedMemory::touch_atomically(size_t item, const Pointer& pointer, const Operation* kind,
                                     bool across_groups) {
  constexpr size_t bytes = 4;
  History* const first = histories_at(pointer, bytes);
  const Use now = use_now(item, pointer);
  for (History* history = first; history != first + bytes; ++history) {
    // To an atomic of another kind, the earlier ones are like plain writes.
    if (history->combined.item != nobody &&
        (history->combination != kind || history->is_across_groups != across_groups)) {
      const Use earlier = std::exchange(history->combined, {});
      if (earlier.epoch >= history->written.epoch) add(history->written, earlier);
    }
    const bool meets_other_group = history->combined.group != nobody && history->combined.group != now.group;
    if (clashes(history->written, now) || clashes(history->read, now) || history->is_copy_target ||
        history->is_copy_source || (meets_other_group && !across_groups)) {
      throw Rejected("there is a race on " + objects_[pointer.object].name);
    }
    add(history->combined, now);
    history->combination = kind;
    history->is_across_groups = across_groups;
  }
}

Exact CheckedMemory::load(size_t item, const Pointer& pointer, const Scalar& scalar, size_t lane) {
  const int16_t* const bytes = bytes_at(item, pointer) + lane * scalar.size;
  uint64_t bits = 0;
  for (size_t i = 0; i < scalar.size; ++i) {
    if (bytes[i] == uninitialised) throw Rejected(objects_[pointer.object].name + " is read uninitialised");
    bits |= static_cast<uint64_t>(bytes[i]) << 8 * i;
  }
  return &scalar == &pointer_scalar ? pointers_.at(bits) : decoded(bits, scalar);
}

void CheckedMemory::store(size_t item, const Pointer& pointer, const Scalar& scalar, Exact value, size_t lane) {
  if (&scalar == &pointer_scalar) {
    const Object& target = objects_[std::bit_cast<Pointer>(value).object];
    if (target.depth > objects_[pointer.object].depth) throw Rejected("a pointer outlives " + target.name);
    pointers_.push_back(std::exchange(value, pointers_.size()));
  }
  int16_t* const bytes = bytes_at(item, pointer) + lane * scalar.size;
  const uint64_t bits = encoded(value, scalar);
  for (size_t i = 0; i < scalar.size; ++i) bytes[i] = static_cast<uint8_t>(bits >> 8 * i);
}

void CheckedMemory::assign(size_t item, const Pointer& to, const Pointer& from, size_t bytes) {
  const int16_t* const source = bytes_at(item, from);
  // Later bytes may be padding. They stay uninitialised in the copy.
  if (*source == uninitialised) throw Rejected(objects_[from.object].name + " is read uninitialised");
  if (to.object == from.object && to.offset != from.offset && to.offset < from.offset + bytes &&
      from.offset < to.offset + bytes)
    throw Rejected("the two sides of an assignment overlap");
  if (source != bytes_at(item, to)) std::copy_n(source, bytes, bytes_at(item, to));
}

void CheckedMemory::clear(size_t item, const Pointer& pointer, size_t bytes) {
  std::fill_n(bytes_at(item, pointer), bytes, 0);
}

void CheckedMemory::forget(size_t item, size_t object) {
  std::fill_n(bytes_at(item, address_of(object)), contents_[object].size, uninitialised);
}

void CheckedMemory::start_copy(const Pointer& to, const Pointer& from, size_t bytes) {
  if (is_copying_ || bytes == 0) throw Rejected("a copy is empty, or starts before the last was waited for");
  is_copying_ = true;
  touch(several, from, bytes, false);
  touch(several, to, bytes, true);
  for (size_t i = 0; i < bytes; ++i) {
    constexpr Scalar byte{"uchar", 1, Scalar::Kind::unsigned_integer};
    store(several, to, byte, load(several, from, byte, i), i);
    histories_at(from, bytes)[i].is_copy_source = histories_at(to, bytes)[i].is_copy_target = true;
  }
}

void CheckedMemory::finish_copy() {
  if (!is_copying_) throw Rejected("an event is waited for twice");
  is_copying_ = false;
  for (size_t i = 0; i < objects_.size(); ++i) {
    const uint32_t epoch = epochs_.at(static_cast<size_t>(objects_[i].space));
    for (History& history : contents_[i].histories) {
      // Local results may be read at once. Anything else takes a barrier after the wait.
      const bool is_readable = history.is_copy_target && objects_[i].space == Space::local;
      if (history.is_copy_target) history.written = is_readable ? Use{} : Use{epoch, several, group_};
      if (history.is_copy_source || is_readable) history.read = {epoch, several, history.read.group};
      history.is_copy_source = history.is_copy_target = false;
    }
  }
}

Buffers CheckedMemory::global_contents() const {
  Buffers buffers;
  for (size_t i = 0; i < objects_.size(); ++i) {
    if (objects_[i].space != Space::global || !contents_[i].is_given) continue;
    std::vector<uint32_t>& words = buffers[objects_[i].name] = std::vector<uint32_t>(contents_[i].size / 4);
    for (size_t byte = 0; byte < contents_[i].size; ++byte) {
      if (contents_[i].bytes[byte] == uninitialised) throw Rejected(objects_[i].name + " is left with padding");
      words[byte / 4] |= static_cast<uint32_t>(contents_[i].bytes[byte]) << 8 * (byte % 4);
    }
  }
  return buffers;
}

}  // namespace clvet::language
