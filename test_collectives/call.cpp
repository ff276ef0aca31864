#include "test_collectives/call.hpp"

#include <algorithm>

namespace clvet::collectives {

bool CallInstance::is_caller(size_t member) const {
  return std::binary_search(callers.begin(), callers.end(), member);
}

size_t CallInstance::position(size_t turn, size_t count) const {
  if (turn == 0) return count - 1;
  return turn == 1 ? 0 : (launch_word + turn) % count;
}

void CallInstance::expect_value_of(size_t member, size_t source) {
  if (!is_caller(source)) return leave_undefined(member);
  expected.assign(member, values, source);
  const Scalar& scalar = scalar_of(values.type());
  for (size_t lane = 0; lane < values.type().lanes().size(); ++lane) {
    // A NaN must stay a quiet NaN, but nothing promises its sign or payload.
    if (is_nan(scalar, values.lane(source, lane)))
      defined.set_lane(member, lane, infinity_of(scalar) | (mantissa_mask(scalar) + 1) / 2);
  }
}

void CallInstance::leave_undefined(size_t member) {
  for (size_t lane = 0; lane < defined.type().lanes().size(); ++lane) defined.set_lane(member, lane, 0);
}

}  // namespace clvet::collectives
