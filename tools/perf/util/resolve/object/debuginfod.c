// SPDX-License-Identifier: GPL-2.0
#include "debuginfod.h"

#include <linux/compiler.h>
#include <stddef.h>

#ifdef HAVE_DEBUGINFOD_SUPPORT
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "resolve/progress.h"
#include "util/build-id.h"
#include "util/debug.h"

static int show_progress(debuginfod_client *client, long done, long total)
{
	if (total > 0)
		progress__show("Downloading %s: %ld%%", (char *)debuginfod_get_user_data(client),
			       (long)(done * 100.0 / total));
	else
		progress__show("Downloading %s", (char *)debuginfod_get_user_data(client));
	return 0;
}

static bool is_server_failure(int err)
{
	return err == -ETIME || err == -ETIMEDOUT || err == -ECONNREFUSED || err == -EHOSTUNREACH ||
	       err == -ECONNRESET;
}

char *debuginfod__fetch(const struct build_id *bid, bool executable, const char *name)
{
	const char *urls = getenv(DEBUGINFOD_URLS_ENV_VAR);
	static debuginfod_client *client;
	char *path = NULL;
	int fd;

	if (!urls || !urls[0] || !build_id__is_defined(bid))
		return NULL;
	client = client ?: debuginfod_begin();
	if (!client)
		return NULL;

	/* The library's own default is to wait for a silent server three times. */
	setenv(DEBUGINFOD_RETRY_LIMIT_ENV_VAR, "0", /*overwrite=*/0);
	debuginfod_set_user_data(client, (void *)name);
	debuginfod_set_progressfn(client, show_progress);
	/* Newer libraries report nothing until the server has answered. */
	show_progress(client, 0, 0);
	if (executable)
		fd = debuginfod_find_executable(client, bid->data, bid->size, &path);
	else
		fd = debuginfod_find_debuginfo(client, bid->data, bid->size, &path);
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

char *debuginfod__fetch(const struct build_id *bid __maybe_unused, bool executable __maybe_unused,
			const char *name __maybe_unused)
{
	return NULL;
}

#endif /* HAVE_DEBUGINFOD_SUPPORT */
