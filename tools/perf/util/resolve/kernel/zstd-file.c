// SPDX-License-Identifier: GPL-2.0
/* Modules that are installed as .ko.zst. */
#include <fcntl.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <unistd.h>

#include "resolve/object/file.h"
#include "util/compress.h"

#define CHUNK_SIZE 65536

bool zstd_is_compressed(const char *input)
{
	int fd = open(input, O_RDONLY | O_CLOEXEC);
	u8 magic[4];
	bool is_zstd = fd >= 0 && readn(fd, magic, sizeof(magic)) == sizeof(magic) &&
		       read_uint(magic, sizeof(magic), /*big_endian=*/false) == ZSTD_MAGICNUMBER;

	if (fd >= 0)
		close(fd);
	return is_zstd;
}

static int copy_stream(ZSTD_DStream *stream, int from, int to)
{
	u8 in_buf[CHUNK_SIZE], out_buf[CHUNK_SIZE];
	size_t unfinished = 1;
	u64 total = 0;
	ssize_t len;

	while ((len = read(from, in_buf, sizeof(in_buf))) > 0) {
		ZSTD_inBuffer in = { in_buf, len, 0 };

		/* The library holds a frame's last byte back until all its output is taken. */
		while (in.pos < in.size) {
			ZSTD_outBuffer out = { out_buf, sizeof(out_buf), 0 };

			unfinished = ZSTD_decompressStream(stream, &out, &in);
			total += out.pos;
			if (ZSTD_isError(unfinished) || total > MAX_DECOMPRESSED_SIZE ||
			    writen(to, out_buf, out.pos) != (ssize_t)out.pos)
				return -1;
		}
	}
	return len || unfinished ? -1 : 0;
}

int zstd_decompress_to_file(const char *input, int output_fd)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	int fd = open(input, O_RDONLY | O_CLOEXEC);
	int err = stream && fd >= 0 ? copy_stream(stream, fd, output_fd) : -1;

	if (fd >= 0)
		close(fd);
	ZSTD_freeDStream(stream);
	return err;
}
