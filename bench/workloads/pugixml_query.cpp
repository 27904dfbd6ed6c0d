// Builds an XML document with pugixml, then prints, parses and queries it several times.
#include <cstdio>
#include <sstream>
#include <string>

#include "pugixml.hpp"

static std::string make_catalogue() {
  pugi::xml_document document;
  pugi::xml_node catalogue = document.append_child("catalogue");
  unsigned state = 7;
  for (int i = 0; i < 400; i++) {
    pugi::xml_node shelf = catalogue.append_child("shelf");
    shelf.append_attribute("id") = i;
    for (int j = 0; j < 50; j++) {
      state = state * 1664525 + 1013904223;
      pugi::xml_node item = shelf.append_child("item");
      item.append_attribute("price") = (state >> 8) % 1000;
      item.append_attribute("kind") = state >> 31 ? "flour & meal" : "grain";
      item.append_child("name").text() = ("Sack <" + std::to_string(state >> 12) + "> from the mill").c_str();
    }
  }
  std::ostringstream text;
  document.save(text);
  return text.str();
}

int main() {
  std::string text = make_catalogue();
  for (int round = 0; round < 12; round++) {
    pugi::xml_document document;
    if (!document.load_buffer(text.data(), text.size())) return 1;
    const std::size_t grain = document.select_nodes("//item[@kind='grain' and @price > 500]/name").size();
    const std::size_t named = document.select_nodes("//shelf[@id mod 3 = 0]/item[contains(name, '77')]").size();
    const double total =
        pugi::xpath_query("sum(/catalogue/shelf/item[position() < 30]/@price)").evaluate_number(document);
    std::ostringstream again;
    document.save(again, " ", round % 2 ? pugi::format_raw : pugi::format_indent);
    text = again.str();
    std::printf("%zu %zu %.0f %zu\n", grain, named, total, text.size());
  }
}
