// A stack that can be left and resumed, on Boost.Context's bare switch. Boost's own fiber class
// tells ASan about its switches only when it is built on ucontext, which costs a system call each.
#pragma once

#include <memory>

#include <boost/context/detail/fcontext.hpp>
#include <sanitizer/asan_interface.h>

// Null unless the program runs under ASan.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

namespace emulator {

class Fiber {
public:
  // Stands for the stack of the thread that switches away from it.
  Fiber() = default;

  // The body must not return; it switches away when it has nothing to do.
  explicit Fiber(void (*body)())
      : body_(body), own_stack_(new char[own_stack_bytes]), stack_(own_stack_.get()),
        stack_bytes_(own_stack_bytes),
        context_(boost::context::detail::make_fcontext(own_stack_.get() + own_stack_bytes,
                                                       own_stack_bytes, enter)) {}

  // Leaves this fiber, which is the one that runs, until another switches back to it.
  void switch_to(Fiber &next) {
    if (__sanitizer_start_switch_fiber != nullptr)
      __sanitizer_start_switch_fiber(&fake_stack_, next.stack_, next.stack_bytes_);
    next.previous_ = this;
    arrive(boost::context::detail::jump_fcontext(next.context_, &next).fctx);
  }

  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;
  ~Fiber() = default;

private:
  // Ample for a kernel's locals under ASan; the odd size keeps the stacks' tops from competing for
  // one cache set.
  static constexpr size_t own_stack_bytes = 128 * 1024 + 320;

  static void enter(boost::context::detail::transfer_t transfer) {
    auto *fiber = static_cast<Fiber *>(transfer.data);
    fiber->arrive(transfer.fctx);
    fiber->body_();
  }

  void arrive(boost::context::detail::fcontext_t left) {
    previous_->context_ = left;
    if (__sanitizer_finish_switch_fiber != nullptr)
      __sanitizer_finish_switch_fiber(fake_stack_, &previous_->stack_, &previous_->stack_bytes_);
  }

  void (*body_)() = nullptr;
  std::unique_ptr<char[]> own_stack_;
  const void *stack_ = nullptr;
  size_t stack_bytes_ = 0;
  void *fake_stack_ = nullptr; // ASan's
  boost::context::detail::fcontext_t context_ = nullptr;
  Fiber *previous_ = nullptr;
};

} // namespace emulator
