// SPDX-License-Identifier: GPL-2.0
// Much of the C++ library, instantiated and inlined: regular expressions, streams, containers.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <regex>
#include <sstream>
#include <stdexcept>
#include <unordered_map>
#include <vector>

static std::string make_text(int round)
{
	std::ostringstream text;

	for (int i = 0; i < 2000; i++)
		text << "key" << (i * 7919 + round) % 503 << '=' << i / 3.0 << ' ';
	return text.str();
}

static size_t digest(const std::string &text)
{
	static const std::regex pair("(key\\d+)=([0-9.]+)");
	std::map<std::string, std::vector<double> > values;
	std::unordered_map<size_t, std::shared_ptr<std::string> > by_size;

	for (std::sregex_iterator it(text.begin(), text.end(), pair), end; it != end; ++it)
		values[(*it)[1]].push_back(std::stod((*it)[2]));

	for (auto &entry : values) {
		std::stable_sort(entry.second.begin(), entry.second.end(), std::greater<double>());
		try {
			entry.second.at(4) = 0;
		} catch (const std::out_of_range &error) {
			by_size[entry.second.size()] = std::make_shared<std::string>(error.what());
		}
	}
	return by_size.size();
}

int main(int argc, char **argv)
{
	size_t total = 0;

	for (int round = 0; round < (argc > 1 ? atoi(argv[1]) : 1); round++)
		total += digest(make_text(round));
	return !total;
}
