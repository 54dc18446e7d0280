// A struct of the system's that one of its functions hides.
#include <sys/stat.h>

static inline const struct stat *root_status(void) {
    static struct stat found;
    return stat("/", &found) ? 0 : &found;
}
static inline int is_folder(const struct stat *status) { return S_ISDIR(status->st_mode); }
// true: m.is_folder(m.root_status()) == 1
