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
  // The body must not return; it calls yield when it has nothing to do.
  explicit Fiber(void (*body)())
      : body_(body), stack_(new char[stack_bytes]),
        context_(boost::context::detail::make_fcontext(stack_.get() + stack_bytes, stack_bytes,
                                                       enter)) {}

  // Runs the fiber until it yields.
  void resume() {
    void *fake_stack = nullptr;
    start_switch(&fake_stack, stack_.get(), stack_bytes);
    context_ = boost::context::detail::jump_fcontext(context_, this).fctx;
    finish_switch(fake_stack, nullptr, nullptr);
  }

  void yield() {
    void *fake_stack = nullptr;
    start_switch(&fake_stack, resumer_stack_, resumer_stack_bytes_);
    resumer_ = boost::context::detail::jump_fcontext(resumer_, nullptr).fctx;
    finish_switch(fake_stack, &resumer_stack_, &resumer_stack_bytes_);
  }

  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;
  ~Fiber() = default;

private:
  // Ample for a kernel's locals under ASan; the odd size keeps the stacks' tops from competing for
  // one cache set.
  static constexpr size_t stack_bytes = 128 * 1024 + 320;

  static void enter(boost::context::detail::transfer_t transfer) {
    auto *fiber = static_cast<Fiber *>(transfer.data);
    fiber->resumer_ = transfer.fctx;
    finish_switch(nullptr, &fiber->resumer_stack_, &fiber->resumer_stack_bytes_);
    fiber->body_();
  }

  static void start_switch(void **fake_stack, const void *stack, size_t bytes) {
    if (__sanitizer_start_switch_fiber != nullptr)
      __sanitizer_start_switch_fiber(fake_stack, stack, bytes);
  }

  static void finish_switch(void *fake_stack, const void **old_stack, size_t *old_bytes) {
    if (__sanitizer_finish_switch_fiber != nullptr)
      __sanitizer_finish_switch_fiber(fake_stack, old_stack, old_bytes);
  }

  void (*body_)();
  std::unique_ptr<char[]> stack_;
  boost::context::detail::fcontext_t context_;
  boost::context::detail::fcontext_t resumer_ = nullptr;
  const void *resumer_stack_ = nullptr;
  size_t resumer_stack_bytes_ = 0;
};

} // namespace emulator
