// SPDX-License-Identifier: GPL-2.0
/* Prints a line for each connection, and never answers. Link it with loopback.c. */
#include <netinet/in.h>
#include <stdio.h>

int main(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET };
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	if (bind(fd, (struct sockaddr *)&address, sizeof(address)))
		return 1;
	while (accept(fd, NULL, NULL) >= 0) {
		puts("connection");
		fflush(stdout);
	}
	return 1;
}
