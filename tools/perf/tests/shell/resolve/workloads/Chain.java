// SPDX-License-Identifier: GPL-2.0
/* Runs for as many milliseconds of CPU time as it is told, prints a line, and waits for input. */
import java.lang.management.ManagementFactory;

public class Chain {
	static long leaf(long sum) {
		for (int i = 1; i < 20000; i++) {
			sum += i;
			sum = Long.MAX_VALUE / (sum | 3) / i / (sum | 5);
			sum ^= 0x5a5a5a;
		}
		return sum;
	}

	static long middle(long sum) {
		sum += 3;
		sum = leaf(sum);
		return sum * sum + 1;
	}

	public static void main(String[] args) throws Exception {
		long end = Long.parseLong(args[0]) * 1000000, sum = 0;

		while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end)
			sum = middle(sum);
		System.out.println(sum);
		System.in.read();
	}
}
