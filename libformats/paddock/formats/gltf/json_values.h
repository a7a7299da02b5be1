#pragma once

#include <nlohmann/json.hpp>
#include <unordered_set>

#include "paddock/base/attributes.h"
#include "paddock/base/math.h"

namespace paddock::gltf {

using Json = nlohmann::json;

/// The parts of a document that have been looked at. What is left over is what the reader does not keep.
struct Ledger {
  std::unordered_set<const Json*> seen;
  std::unordered_set<const Json*> whole;  ///< With all that is below them.
};

/// A part of some JSON, or null. Going from it to a member or an item enters that in its ledger, if it has one.
class Value {
 public:
  Value() = default;
  Value(const Json& json) : json_(&json) {}  // NOLINT(google-explicit-constructor): a view, as string_view is.
  Value(const Json& json, Ledger* ledger) : json_(&json), ledger_(ledger) {}

  /// Nothing that is read through this is entered.
  const Json& json() const { return *json_; }
  bool is_null() const { return json_->is_null(); }
  bool is_object() const { return json_->is_object(); }
  bool is_string() const { return json_->is_string(); }
  bool is_number() const { return json_->is_number(); }
  /// Of a list; 0 for anything else.
  std::size_t size() const { return json_->is_array() ? json_->size() : 0; }

  /// Says that all of it has been accounted for.
  Value take_whole() const {
    if (ledger_) ledger_->whole.insert(json_);
    return {*json_};
  }

  /// Null if there is none.
  friend Value member(Value value, std::string_view key) {
    const auto found = value.is_object() ? value.json_->find(key) : value.json_->end();
    if (found == value.json_->end()) return {};
    if (value.ledger_) value.ledger_->seen.insert(&*found);
    return {*found, value.ledger_};
  }

  friend Value item(Value value, std::size_t index) {
    if (index >= value.size()) return {};
    const Json& found = (*value.json_)[index];
    if (value.ledger_ && found.is_object()) value.ledger_->seen.insert(&found);
    return {found, value.ledger_};
  }

 private:
  static inline const Json kNull;

  const Json* json_ = &kNull;
  Ledger* ledger_ = nullptr;
};

Value member(Value value, std::string_view key);
Value item(Value value, std::size_t index);

/// A member, for deciding whether to read it.
inline Value peek(Value value, std::string_view key) { return member(value.json(), key); }

inline std::vector<Value> items(Value list) {
  std::vector<Value> all(list.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = item(list, i);
  return all;
}

// Other programs rewrite `extras`, so these take what they can use and pass over the rest.

inline std::string text_of(Value value) { return value.is_string() ? value.json().get<std::string>() : std::string(); }

inline float number_of(Value value, float otherwise = 0) {
  return value.is_number() && std::abs(value.json().get<double>()) <= limits::kCoordinate ? value.json().get<float>()
                                                                                          : otherwise;
}

/// An integer may be written as 2.0.
inline std::optional<std::int32_t> integer_of(Value value) {
  const double number = value.is_number() ? value.json().get<double>() : NAN;
  return std::abs(number) <= INT32_MAX && number == std::floor(number)
             ? std::optional(static_cast<std::int32_t>(number))
             : std::nullopt;
}

inline Index index_of(Value value) {
  const std::int32_t number = integer_of(value).value_or(-1);
  return number < 0 ? kNoIndex : static_cast<Index>(number);
}

/// Blender 3 turns booleans into numbers.
inline bool flag_of(Value value) {
  return value.json().is_boolean() ? value.json().get<bool>() : number_of(value) != 0;
}

inline vec3 vector_of(Value value, vec3 otherwise = vec3(0)) {
  return {number_of(item(value, 0), otherwise.x), number_of(item(value, 1), otherwise.y),
          number_of(item(value, 2), otherwise.z)};
}

inline Attributes attributes_of(Value value) {
  Attributes attributes;
  if (!value.is_object()) return attributes;
  for (const auto& [name, given] : value.take_whole().json().items())
    attributes.emplace_back(name, given.is_string() ? text_of(given) : given.dump());
  return attributes;
}

inline Value extension_in(Value holder, std::string_view name) { return member(member(holder, "extensions"), name); }

}  // namespace paddock::gltf
