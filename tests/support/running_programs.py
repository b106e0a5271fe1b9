"""A Ruby that the test starts itself, and steps on the Record page that choose it."""

import contextlib
import subprocess

# For each line of input it runs GC in two methods, and answers with its process id.
PROGRAM = """
GC.disable
class Job
  def wanted = 3.times { GC.start }
  def unwanted = 5.times { GC.start }
end
$0 = "shop <b>&amp; server"
$stdout.sync = true
puts Process.pid
while (line = gets)
  if line == "stick\\n"
    require "fiddle"
    shell = Fiddle::Function.new(Fiddle::Handle::DEFAULT["system"], [:voidp], :int, need_gvl: true)
    shell.call("echo stuck; read line")
  end
  Job.new.wanted
  Job.new.unwanted
  puts Process.pid
end
"""


class Program:
    def __init__(self, process):
        self.process = process
        self.pid = int(process.stdout.readline())

    def work(self):
        print(file=self.process.stdin, flush=True)
        assert int(self.process.stdout.readline()) == self.pid

    @contextlib.contextmanager
    def stuck(self):
        """In C code that holds the GVL."""
        print("stick", file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "stuck\n"
        yield
        self.work()

    def end(self):
        self.process.stdin.close()
        assert self.process.wait(60) == 0


@contextlib.contextmanager
def running(tidemark, ruby, prefix=()):
    command = [*prefix, ruby, "--disable-gems", tidemark.write(PROGRAM)]
    with subprocess.Popen(command, cwd=tidemark.folder, env=tidemark.env, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Program(process)


def search_for(window, program, button="Running Program…"):
    """Returns its row. Other Rubies may be running, so it is found by its id."""
    window.show_page("record").press(button)
    chooser = window.find("Choose a Running Program")
    chooser.find("Search running programs").set_text(f"shop {program.pid}")

    def only_row():
        rows = chooser.find_all(role="list item")
        return len(rows) == 1 and f"Process {program.pid} " in rows[0].name and rows[0]

    return window.wait(only_row, "the program's row")


def choose(window, program, button="Running Program…"):
    search_for(window, program, button).click()
    window.wait_until_gone("Choose a Running Program")
    window.wait(lambda: len(window.x_windows()) == 1, "the chooser to leave the screen")
    window.focus()  # no window manager is there to hand it back
