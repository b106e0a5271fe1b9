"""A window from which the named file can be dragged, as from a file manager. Prints its X id."""

import sys

import gi

gi.require_versions({"Gtk": "4.0", "Gdk": "4.0", "GdkX11": "4.0"})
from gi.repository import Gdk, GdkX11, Gio, GLib, Gtk  # noqa: E402

uris = GLib.Bytes(f"{Gio.File.new_for_path(sys.argv[1]).get_uri()}\r\n".encode())
label = Gtk.Label(label="file")
content = Gdk.ContentProvider.new_for_bytes("text/uri-list", uris)
label.add_controller(Gtk.DragSource(content=content))
window = Gtk.Window(child=label, decorated=False, default_width=200, default_height=200)
window.present()
print(GdkX11.X11Surface.get_xid(window.get_surface()), flush=True)
GLib.MainLoop().run()
