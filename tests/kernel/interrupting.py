"""Interrupting the library at a chosen place."""

import dis
import gc
import sys


class Interrupter:
    """Raises at the nth place in the library where Python would look for a signal."""

    def __init__(self, nth):
        self.left = nth

    def __call__(self, frame, event, argument):
        if "/tests/" in frame.f_code.co_filename:
            return None
        frame.f_trace_opcodes = True
        jumps = dis.opname[frame.f_code.co_code[frame.f_lasti]] == "JUMP_BACKWARD"
        if event == "call" or (event == "opcode" and jumps):
            self.count()
        return self

    def after_builtin(self, frame, event, argument):
        if event == "c_return" and "/tests/" not in frame.f_code.co_filename:
            self.count()

    def count(self):
        self.left -= 1
        if not self.left:
            raise KeyboardInterrupt

    def during(self, action):
        tracer = sys.gettrace()
        gc.disable()
        try:
            sys.settrace(self)
            sys.setprofile(self.after_builtin)
            action()
        except KeyboardInterrupt:
            pass
        finally:
            self.left, reached = 0, self.left <= 0
            sys.setprofile(None)
            sys.settrace(tracer)
            gc.enable()
        return reached
