// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into a server, this binds it to a free port of 127.0.0.1 whatever it
 * asks for, and writes the port to ./port. debuginfod 0.188 cannot be told to.
 */
#include <arpa/inet.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int fd, const struct sockaddr *wanted, socklen_t size)
{
	struct sockaddr_in6 v6 = { .sin6_family = AF_INET6 };
	struct sockaddr_in v4 = { .sin_family = AF_INET };
	void *address = wanted->sa_family == AF_INET6 ? (void *)&v6 : &v4;
	FILE *file;

	if (wanted->sa_family != AF_INET && wanted->sa_family != AF_INET6)
		return syscall(SYS_bind, fd, wanted, size);

	inet_pton(AF_INET, "127.0.0.1", &v4.sin_addr);
	inet_pton(AF_INET6, "::ffff:127.0.0.1", &v6.sin6_addr);
	if (syscall(SYS_bind, fd, address, size) || listen(fd, SOMAXCONN) ||
	    getsockname(fd, address, &size))
		return -1;

	file = fopen("port", "w");
	if (!file)
		return -1;
	fprintf(file, "%d\n", ntohs(v4.sin_port | v6.sin6_port));
	return fclose(file);
}
