// How a call ended.
#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include "../playchart.h"

namespace playchart {

template <class T = void>
class Result;

/// A status and its message. It is true if the call succeeded.
template <>
class Result<void> {
public:
    Result(pc_status code = PC_OK) : code_(code), message_(code == PC_OK ? "" : pc_message()) {}
    Result(pc_status code, std::string message) : code_(code), message_(std::move(message)) {}

    bool Ok() const { return code_ == PC_OK; }
    explicit operator bool() const { return Ok(); }
    pc_status Code() const { return code_; }
    const char* Message() const { return message_.c_str(); }

private:
    pc_status code_;
    std::string message_;
};

/// A status and a value. After a failure the value is zero or null, and safe to use.
template <class T>
class Result : public Result<> {
public:
    Result(Result<> status, T value = T()) : Result<>(std::move(status)), value_(std::move(value)) {}

    /// A `Result<bool>` is true only if its value is, so that `if (machine.Is("Idle"))` means what it says.
    explicit operator bool() const {
        if constexpr (std::is_same_v<T, bool>) {
            return value_;
        } else {
            return Ok();
        }
    }

    T& operator*() & { return value_; }
    const T& operator*() const& { return value_; }
    T operator*() && { return std::move(value_); }
    T* operator->() { return &value_; }
    const T* operator->() const { return &value_; }

private:
    T value_;
};

namespace detail {

/// Calls a C function whose last parameter is its result.
template <class T, class Function, class... Arguments>
Result<T> Fetch(Function function, Arguments... arguments) {
    T value{};
    const pc_status status = function(arguments..., &value);
    return {status, value};
}

}  // namespace detail
}  // namespace playchart
