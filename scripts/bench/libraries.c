// SPDX-License-Identifier: GPL-2.0
/* libraries FILE...: load each build of workloads/chain.c, and run it for a moment. */
#include <dlfcn.h>
#include <err.h>
#include <stddef.h>

#define ROUNDS 1500000

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW);
		void (*outer)(long rounds) = library ? dlsym(library, "outer") : NULL;

		if (!outer)
			errx(1, "%s", dlerror());
		outer(ROUNDS);
	}
	return 0;
}
