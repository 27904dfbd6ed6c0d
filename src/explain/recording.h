// A whole build as it was observed.
#pragma once

#include "explain/linking.h"
#include "explain/unit.h"

namespace quern::explain {

class Recording final : public pipeline::BuildObserver {
 public:
  Recording(const UnitSettings& settings, bool links) : settings_(settings), links_(links) {}

  std::span<const std::unique_ptr<Unit>> units() const { return units_; }
  // The unit that made the object with this number in the link.
  const Unit& unit_of_object(u32 object) const;
  const LinkRecorder& linker() const { return linker_; }
  bool has_reached_link() const { return has_reached_link_; }
  const SourceTexts& texts() const { return texts_; }
  // Those of the units, and then the rest.
  std::vector<Message> messages() const;

 private:
  void planned(const pipeline::Plan& plan) override;
  pipeline::JobObserver& job(const pipeline::Job& job) override { return *units_[&job - first_job_]; }
  link::Observer* link() override;
  void reported(std::string_view text) override;

  Message link_message(std::string_view text) const;

  const UnitSettings& settings_;
  const bool links_;
  bool has_reached_link_ = false;
  SourceTexts texts_;
  const pipeline::Job* first_job_ = nullptr;
  std::vector<std::unique_ptr<Unit>> units_;
  LinkRecorder linker_;
  std::vector<std::string> own_messages_;
};

}  // namespace quern::explain
