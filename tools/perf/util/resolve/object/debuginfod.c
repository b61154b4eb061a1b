// SPDX-License-Identifier: GPL-2.0
#include "debuginfod.h"

#include <linux/compiler.h>
#include <stddef.h>

#include "util/build-id.h"

#ifdef HAVE_DEBUGINFOD_SUPPORT
#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "resolve/progress.h"
#include "util/debug.h"

static struct {
	debuginfod_client *client;
	typeof(debuginfod_find_debuginfo) *find_debuginfo, *find_executable;
	typeof(debuginfod_find_source) *find_source;
	const char *downloading;
} library;

static int show_progress(debuginfod_client *client __maybe_unused, long done, long total)
{
	if (total > 0)
		progress__show("Downloading %s: %ld%%", library.downloading,
			       (long)(done * 100.0 / total));
	else
		progress__show("Downloading %s", library.downloading);
	return 0;
}

/* It needs thirty other libraries. Linked to it, every perf command starts half as fast. */
static void load_library(void)
{
	void *handle = dlopen("libdebuginfod.so.1", RTLD_LAZY);
	typeof(debuginfod_set_progressfn) *set_progressfn;
	typeof(debuginfod_begin) *begin;

	if (!handle) {
		pr_warning("debuginfod: %s. Going on without it.\n", dlerror());
		return;
	}
	begin = dlsym(handle, "debuginfod_begin");
	set_progressfn = dlsym(handle, "debuginfod_set_progressfn");
	library.find_debuginfo = dlsym(handle, "debuginfod_find_debuginfo");
	library.find_executable = dlsym(handle, "debuginfod_find_executable");
	library.find_source = dlsym(handle, "debuginfod_find_source");

	/* The library's own default is to wait for a silent server three times. */
	setenv(DEBUGINFOD_RETRY_LIMIT_ENV_VAR, "0", /*overwrite=*/0);
	library.client = begin();
	if (library.client)
		set_progressfn(library.client, show_progress);
}

static bool is_server_failure(int err)
{
	return err == -ETIME || err == -ETIMEDOUT || err == -ECONNREFUSED || err == -EHOSTUNREACH ||
	       err == -ECONNRESET;
}

bool debuginfod__load(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const char *urls = getenv(DEBUGINFOD_URLS_ENV_VAR);

	return urls && urls[0] && !pthread_once(&once, load_library) && library.client;
}

char *debuginfod__find(const char *sbuild_id, enum debuginfod_kind kind, const char *name)
{
	const unsigned char *id = (const unsigned char *)sbuild_id;
	char *path = NULL;
	int fd;

	if (!sbuild_id[0] || !debuginfod__load())
		return NULL;

	pr_debug("Asking debuginfod for %s, build id %s\n", name, sbuild_id);
	library.downloading = name;
	/* Newer libraries report nothing until the server has answered. */
	show_progress(library.client, 0, 0);
	if (kind == DEBUGINFOD__SOURCE)
		fd = library.find_source(library.client, id, 0, name, &path);
	else if (kind == DEBUGINFOD__EXECUTABLE)
		fd = library.find_executable(library.client, id, 0, &path);
	else
		fd = library.find_debuginfo(library.client, id, 0, &path);
	progress__clear();

	if (fd >= 0) {
		close(fd);
		return path;
	}
	if (is_server_failure(fd)) {
		pr_warning("debuginfod: %s: %s. Going on without it.\n",
			   getenv(DEBUGINFOD_URLS_ENV_VAR), strerror(-fd));
		/* With a blank list, unlike an empty one, the library still looks in its cache. */
		setenv(DEBUGINFOD_URLS_ENV_VAR, " ", /*overwrite=*/1);
	}
	return NULL;
}

#else

bool debuginfod__load(void)
{
	return false;
}

char *debuginfod__find(const char *sbuild_id __maybe_unused,
		       enum debuginfod_kind kind __maybe_unused, const char *name __maybe_unused)
{
	return NULL;
}

#endif /* HAVE_DEBUGINFOD_SUPPORT */

char *debuginfod__fetch(const struct build_id *bid, bool executable, const char *name)
{
	char sbuild_id[SBUILD_ID_SIZE];

	if (!build_id__is_defined(bid))
		return NULL;
	build_id__snprintf(bid, sbuild_id, sizeof(sbuild_id));
	return debuginfod__find(sbuild_id,
				executable ? DEBUGINFOD__EXECUTABLE : DEBUGINFOD__DEBUGINFO, name);
}
