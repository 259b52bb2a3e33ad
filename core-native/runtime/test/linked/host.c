#include <dlfcn.h>

int main(int argc, char **argv) {
    void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : 0;
    return plugin ? ((int (*)(void))dlsym(plugin, "run"))() : 2;
}
