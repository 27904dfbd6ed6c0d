// `quern ar` and `quern ranlib`. An archive is read into a list of members, changed there, and written anew.
#include <fcntl.h>
#include <sys/stat.h>

#include <ctime>
#include <deque>
#include <filesystem>
#include <map>

#include "base/path.h"
#include "inspect/archive_writer.h"
#include "inspect/inspect.h"
#include "inspect/tool.h"

namespace quern::inspect {
namespace {

constexpr std::string_view kOperations = "dmpqrtx";

constexpr ToolOption kOptions[] = {
    {"r", "", "", "Add the files, replacing members of the same name"},
    {"q", "", "", "Add the files at the end"},
    {"d", "", "", "Delete members"},
    {"m", "", "", "Move members"},
    {"t", "", "", "List members"},
    {"p", "", "", "Print members"},
    {"x", "", "", "Extract members"},
    {"s", "", "", "Write the index of symbols (the default)"},
    {"S", "", "", "Write no index"},
    {"a", "", "", "Put members after the one that is named before the archive"},
    {"bi", "", "", "Put members before it"},
    {"c", "", "", "Create the archive without saying so"},
    {"D", "", "", "Record no dates, owners or modes (the default)"},
    {"U", "", "", "Record them"},
    {"u", "", "", "Replace only members that are older than their files"},
    {"o", "", "", "Give extracted files their recorded dates"},
    {"P", "", "", "Match and record whole paths"},
    {"T", "thin", "", "Record the files' paths instead of their contents"},
    {"v", "", "", "Say what is done"},
};

std::string permission_text(u32 mode) {
  std::string text = "rwxrwxrwx";
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!(mode >> (8 - i) & 1)) text[i] = '-';
  }
  return text;
}

class Archiver : public Tool {
 public:
  using Tool::Tool;

 protected:
  void run(Arguments arguments) override;
  void process(std::string_view path);

  std::string letters_;

 private:
  bool has(char letter) const { return letters_.find(letter) != std::string::npos; }
  bool records_details() const { return has('U') && letters_[letters_.find_last_of("DU")] == 'U'; }
  void take_letters(std::string_view letters);
  std::span<const u8> keep_open(std::string_view path) { return files_.emplace_back(open(path)).bytes(); }
  void read();
  void write();
  std::string member_name(std::string_view path) const;
  std::string shown_name(const NewMember& member) const {
    return is_thin_ ? object::Archive::thin_member_path(path_, member.name) : member.name;
  }
  std::vector<NewMember> read_new_members(std::string_view path);
  std::multimap<std::string, std::size_t> positions_by_name() const;
  std::vector<std::size_t> select(bool must_exist);
  void insert(std::vector<NewMember> added);
  void add();
  void remove(bool to_move);
  void list(const NewMember& member);
  void extract(const NewMember& member);

  char operation_ = 's';
  std::string_view path_;
  std::string_view neighbour_;
  std::vector<std::string_view> names_;
  std::deque<MappedFile> files_;
  std::vector<NewMember> members_;
  bool is_thin_ = false;
};

void Archiver::take_letters(std::string_view letters) {
  for (const char letter : letters) {
    if (std::none_of(std::begin(kOptions), std::end(kOptions),
                     [&](auto& option) { return option.letters.find(letter) != letters.npos; })) {
      fatal(format("unrecognized operation or modifier '{}'", letter));
    }
    if (kOperations.find(letter) == kOperations.npos) continue;
    if (operation_ != 's' && operation_ != letter) fatal("two different operations were given");
    operation_ = letter;
  }
  letters_ += letters;
}

void Archiver::run(Arguments arguments) {
  for (auto next = arguments.begin(); next != arguments.end(); ++next) {
    answer_question(*next, kOptions);
    if (*next == "--thin") {
      is_thin_ = true;
    } else if (next->starts_with("--")) {
      fatal(format("unrecognized option '{}'", *next));
    } else if (letters_.empty() || (next->starts_with('-') && names_.empty())) {
      take_letters(next->substr(next->starts_with('-')));
    } else {
      names_.push_back(*next);
    }
  }
  if (operation_ == 's' && !has('s')) fatal("no operation was given; see --help");
  const std::size_t leading = has('a') || has('b') || has('i') ? 2 : 1;
  if (names_.size() < leading) fatal("no archive was named");
  if (leading == 2) neighbour_ = names_[0];
  const std::string_view path = names_[leading - 1];
  names_.erase(names_.begin(), names_.begin() + leading);
  is_thin_ |= has('T');
  process(path);
}

void Archiver::process(std::string_view path) {
  path_ = path;
  try {
    read();
    if (operation_ == 'r' || operation_ == 'q') add();
    if (operation_ == 'd' || operation_ == 'm') remove(operation_ == 'm');
    if (operation_ != 't' && operation_ != 'p' && operation_ != 'x') return write();
    for (const std::size_t position : select(true))
      operation_ == 'x' ? extract(members_[position]) : list(members_[position]);
  } catch (const object::FormatError& failure) {
    fatal(format("{}: {}", path, failure.reason));
  }
}

void Archiver::read() {
  members_.clear();
  const bool may_create = operation_ == 'r' || operation_ == 'q';
  // A device or a pipe holds no members to keep.
  if (may_create && !is_regular_file(std::string(path_).c_str())) {
    if (!has('c')) note(format("creating {}", path_));
    return;
  }
  const std::span<const u8> bytes = keep_open(path_);
  if (bytes.empty()) return;
  const object::Archive archive(bytes);
  const std::vector<object::ArchiveMember> members = archive.members();
  if (may_create && is_thin_ && !archive.is_thin() && !members.empty())
    fatal(format("{} exists, and is not a thin archive", path_));
  is_thin_ = archive.is_thin() || (may_create && is_thin_);
  for (const object::ArchiveMember& member : members) {
    const auto number = [](const auto& field, int base) {
      return object::parse_archive_field({field, sizeof field}, base).value_or(0);
    };
    const object::ArchiveHeader& header = *member.header;
    members_.push_back({std::string(member.name), member.contents, number(header.date, 10),
                        u32(number(header.user, 10)), u32(number(header.group, 10)), u32(number(header.mode, 8))});
  }
}

void Archiver::write() {
  for (NewMember& member : members_) {
    if (is_thin_ && !member.contents.data()) member.contents = keep_open(shown_name(member));
  }
  OutputFile file;
  int failure = file.open(path_, OutputFile::Mode::Edited);
  if (!failure) write_archive(file, members_, is_thin_, !has('S'));
  if (!failure) failure = file.commit();
  if (failure) fatal(format("cannot write {}: {}", path_, describe_errno(failure)));
}

// A thin archive's names are paths from its own folder.
std::string Archiver::member_name(std::string_view path) const {
  if (!is_thin_ || path.starts_with('/')) return std::string(is_thin_ || has('P') ? path : file_name_of(path));
  std::error_code failure;
  const auto folder_of = [&](std::string_view file) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, failure).parent_path(), failure);
  };
  return (folder_of(path) / std::filesystem::path(path).filename()).lexically_relative(folder_of(path_));
}

// A thin archive takes in another's members instead of the archive itself.
std::vector<NewMember> Archiver::read_new_members(std::string_view path) {
  NewMember member{member_name(path), keep_open(path)};
  if (struct stat status; records_details() && stat(std::string(path).c_str(), &status) == 0) {
    member = {member.name, member.contents, u64(status.st_mtime), status.st_uid, status.st_gid, status.st_mode};
  }
  if (!is_thin_ || object::detect_format(member.contents) != object::FileFormat::Archive) return {member};
  const object::Archive inner(member.contents);
  if (!inner.is_thin()) fatal(format("{}: a thin archive cannot hold an ordinary one", path));
  std::vector<NewMember> members;
  for (const object::ArchiveMember& entry : inner.members())
    members.push_back({member_name(object::Archive::thin_member_path(path, entry.name))});
  return members;
}

std::multimap<std::string, std::size_t> Archiver::positions_by_name() const {
  std::multimap<std::string, std::size_t> positions;
  for (std::size_t i = 0; i < members_.size(); ++i) positions.emplace(members_[i].name, i);
  return positions;
}

// The members that the command names. A name that is given twice picks the next member of that name.
std::vector<std::size_t> Archiver::select(bool must_exist) {
  std::vector<std::size_t> selected;
  if (names_.empty() && operation_ != 'd' && operation_ != 'm') {
    for (std::size_t i = 0; i < members_.size(); ++i) selected.push_back(i);
  }
  auto unused = positions_by_name();
  for (const std::string_view name : names_) {
    const auto [found, end] = unused.equal_range(member_name(name));
    if (found != end) selected.push_back(unused.extract(found).mapped());
    if (found == end && must_exist) error(format("{} has no member {}", path_, name));
  }
  return selected;
}

void Archiver::insert(std::vector<NewMember> added) {
  auto place = members_.end();
  if (!neighbour_.empty()) {
    const std::string name = member_name(neighbour_);
    place =
        std::find_if(members_.begin(), members_.end(), [&](const NewMember& member) { return member.name == name; });
    if (place == members_.end()) fatal(format("{} has no member {}", path_, neighbour_));
    place += has('a');
  }
  members_.insert(place, std::move_iterator(added.begin()), std::move_iterator(added.end()));
}

// Two files of the same name in one command both become members.
void Archiver::add() {
  auto replaceable = operation_ == 'r' ? positions_by_name() : decltype(positions_by_name())();
  std::vector<NewMember> added;
  const std::optional<FileIdentity> archive = identify_file(std::string(path_).c_str());
  for (const std::string_view path : names_) {
    if (archive && identify_file(std::string(path).c_str()) == archive) {
      fatal(format("cannot write {}: {}", path_, describe_errno(kOutputIsInput)));
    }
    for (NewMember& member : read_new_members(path)) {
      const auto [found, end] = replaceable.equal_range(member.name);
      NewMember* old = found == end ? nullptr : &members_[replaceable.extract(found).mapped()];
      if (old && has('u') && records_details() && member.date <= old->date) continue;
      if (has('v')) append_format(out_, "{} - {}\n", old ? 'r' : 'a', path);
      (old ? *old : added.emplace_back()) = std::move(member);
    }
  }
  insert(std::move(added));
}

void Archiver::remove(bool to_move) {
  std::vector<NewMember> removed;
  for (const std::size_t position : select(to_move)) {
    if (has('v')) append_format(out_, "{} - {}\n", operation_, members_[position].name);
    removed.push_back(std::exchange(members_[position], {}));
  }
  std::erase_if(members_, [](const NewMember& member) { return member.name.empty(); });
  if (to_move) insert(std::move(removed));
}

void Archiver::list(const NewMember& member) {
  const std::string name = shown_name(member);
  if (operation_ == 't' && !has('v')) return append_format(out_, "{}\n", name);
  const std::span<const u8> contents = is_thin_ ? keep_open(name) : member.contents;
  if (operation_ == 'p') {
    if (has('v')) append_format(out_, "\n<{}>\n\n", name);
    out_ += as_text(contents);
    return flush();
  }
  const std::time_t seconds = member.date;
  std::tm time{};
  char date[32] = "";
  std::strftime(date, sizeof date, "%b %e %H:%M %Y", localtime_r(&seconds, &time));
  append_format(out_, "{} {}/{} {:6} {} {}\n", permission_text(member.mode), member.user, member.group, contents.size(),
                date, name);
}

// Files go into the current folder, whatever path a member's name has.
void Archiver::extract(const NewMember& member) {
  if (is_thin_) fatal(format("{} is a thin archive, whose members are files already", path_));
  const std::string name(file_name_of(member.name));
  if (has('v')) append_format(out_, "x - {}\n", name);
  const std::string path = "./" + name;
  if (const int failure = write_file(path, as_text(member.contents), OutputFile::Mode::Extract)) {
    return error(format("cannot write {}: {}", name, describe_errno(failure)));
  }
  if (member.mode) chmod(path.c_str(), member.mode & 0777);
  const timespec times[2] = {{static_cast<std::time_t>(member.date)}, {static_cast<std::time_t>(member.date)}};
  if (has('o')) utimensat(AT_FDCWD, path.c_str(), times, 0);
}

class Indexer final : public Archiver {
 public:
  Indexer() : Archiver("ranlib", "[option...] archive...") {}

 private:
  void run(Arguments arguments) override {
    static constexpr ToolOption kIgnored[] = {{"DUt", "", "", "No effect: the index has no date"}};
    std::vector<std::string_view> paths;
    parse(arguments, kIgnored, paths);
    if (paths.empty()) fatal("no archive was named");
    for (const std::string_view path : paths) process(path);
  }
};

}  // namespace

int run_ar(Arguments arguments) { return Archiver("ar", "[-]LETTERS [member] archive [file...]").main(arguments); }

int run_ranlib(Arguments arguments) { return Indexer().main(arguments); }

}  // namespace quern::inspect
