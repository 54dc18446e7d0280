"""The words in a function's name that say what it does to an object."""

from bindweed.suggest.words import vocabulary

COPYING = vocabulary("dup duplicate clone copy")
CREATING = COPYING | vocabulary("create new alloc allocate make open init prepare compile parse")
FREEING = vocabulary("free destroy unref")
# Beside one of FREEING, these often do something else, as to delete a file or release a lock.
RELEASING = FREEING | vocabulary("delete del close release dispose cleanup finalize finish dealloc")
REFERRING = vocabulary("ref attach")
SETTING = vocabulary("set add bind register use")
STORING = REFERRING | SETTING | vocabulary("append prepend insert push put replace")
