#include "engine/pipeline.hpp"

#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>

#include "engine/pieces.hpp"

namespace errkb::engine {
namespace {

/// Of results that wait for earlier ones. Past it, only the first file goes on.
constexpr std::size_t most_waiting_bytes = std::size_t{32} << 20U;

struct Slot {
  Parcel parcel;
  std::size_t weight = 0;  ///< 0 until the parcel is ready.
};

/// One file.
struct Job {
  std::unique_ptr<PieceReader> reader;  ///< Null once it has ended.
  bool is_being_read = false;
  std::deque<Slot> slots;
};

struct Worker {
  explicit Worker(const PipelinePlan& plan) : search(*plan.compiled, plan.search) {}

  LineSearch search;
  std::unique_ptr<PieceBuffer> buffer = std::make_unique_for_overwrite<PieceBuffer>();
};

class Pipeline {
 public:
  Pipeline(const PipelinePlan& plan, Watch& watch) : plan_(&plan), watch_(&watch) {}
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  ~Pipeline() {
    if (std::uncaught_exceptions() > exceptions_before_) watch_->stop();
    {
      const Lock lock(mutex_);
      is_over_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void run() {
    Worker worker(*plan_);
    start_helpers();
    Lock lock(mutex_);
    while (!jobs_.empty() || has_more_files_) {
      if (failure_) std::rethrow_exception(failure_);
      if (!deliver_next(lock) && !work(worker, lock) && (!jobs_.empty() || has_more_files_)) {
        changed_.wait_for(lock, Watch::interval);
      }
      lock.unlock();
      watch_->check();
      lock.lock();
    }
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void start_helpers() {
    try {
      while (threads_.size() + 1 < plan_->threads) threads_.emplace_back([this] { help(); });
    } catch (const std::system_error&) {
      return;  // Fewer threads give the same result.
    }
  }

  void help() noexcept {
    try {
      std::optional<Worker> worker;
      for (Lock lock(mutex_); !is_over_;) {
        Job* job = claim_job();
        if (job == nullptr) {
          changed_.wait(lock);
          continue;
        }
        work_on(*job, worker ? *worker : worker.emplace(*plan_), lock);
      }
    } catch (...) {
      const Lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      changed_.notify_all();
    }
  }

  bool deliver_next(Lock& lock) {
    if (jobs_.empty()) return false;
    Job& job = jobs_.front();
    if (job.slots.empty() || job.slots.front().weight == 0) return false;
    Slot slot = std::move(job.slots.front());
    job.slots.pop_front();
    waiting_bytes_ -= slot.weight;
    if (job.slots.empty() && !job.reader) jobs_.pop_front();
    lock.unlock();
    changed_.notify_all();
    plan_->deliver(slot.parcel);
    slot = {};
    lock.lock();
    return true;
  }

  /// The earliest job that can be read now, or null.
  Job* claim_job() {
    const bool has_room = waiting_bytes_ < most_waiting_bytes;
    for (Job* job : open_jobs_) {
      if (job->is_being_read) continue;
      if (has_room || (job == &jobs_.front() && job->slots.size() <= plan_->threads)) return job;
    }
    while (has_room && has_more_files_) {
      auto found = plan_->next_file();
      has_more_files_ = found.has_value();
      changed_.notify_all();
      if (!found) break;
      Job& job = jobs_.emplace_back();
      if (const auto* chosen = std::get_if<ChosenFile>(&*found)) {
        job.reader =
            std::make_unique<PieceReader>(*chosen, *plan_->selection, plan_->encoding, *watch_);
        return open_jobs_.emplace_back(&job);
      }
      Slot& slot = job.slots.emplace_back();
      slot.parcel.problems.push_back(std::get<model::Problem>(std::move(*found)));
      waiting_bytes_ += slot.weight = sizeof(Slot);
    }
    return nullptr;
  }

  bool work(Worker& worker, Lock& lock) {
    Job* job = claim_job();
    if (job != nullptr) work_on(*job, worker, lock);
    // A claim may have found only a problem, which is then ready.
    return job != nullptr || (!jobs_.empty() && !jobs_.front().slots.empty() &&
                              jobs_.front().slots.front().weight > 0);
  }

  void release(Job& job, bool has_ended) {
    std::unique_ptr<PieceReader> ended;
    const Lock lock(mutex_);
    job.is_being_read = false;
    if (has_ended) {
      ended = std::move(job.reader);
      std::erase(open_jobs_, &job);
    }
    changed_.notify_all();
  }

  void work_on(Job& job, Worker& worker, Lock& lock) {
    job.is_being_read = true;
    Slot& slot = job.slots.emplace_back();
    lock.unlock();
    Parcel parcel = read_and_search(job, worker);
    // A file's own bookkeeping counts too, or millions of quiet files could wait.
    const std::size_t weight = parcel.harvest.weight() + (2 * sizeof(Slot)) + sizeof(Job);
    lock.lock();
    slot = {std::move(parcel), weight};
    waiting_bytes_ += weight;
    changed_.notify_all();
  }

  Parcel read_and_search(Job& job, Worker& worker) {
    Piece piece = job.reader->next(*worker.buffer);
    Parcel parcel{piece.log, {}, std::move(piece.problems), piece.ends_log};
    if (piece.bytes.empty()) {
      release(job, piece.log == nullptr);
      return parcel;
    }
    text::BlockReader blocks(
        piece.encoding, piece.log->is_notebook ? text::Wrapping::notebook : text::Wrapping::by_line,
        piece.byte_offset);
    worker.search.start(piece.log);
    const text::BlockReader::Sink sink = [&](const text::Block& block) {
      worker.search.search(block, parcel.harvest);
    };
    for (; piece.ends_within_line; piece = job.reader->next(*worker.buffer)) {
      blocks.feed(piece.bytes, sink);
      parcel.harvest.bytes += piece.bytes.size();
    }
    release(job, false);
    blocks.feed(piece.bytes, sink);
    blocks.flush(sink);
    parcel.harvest.bytes += piece.bytes.size();
    parcel.ends_log = piece.ends_log;
    return parcel;
  }

  const PipelinePlan* plan_;
  Watch* watch_;
  int exceptions_before_ = std::uncaught_exceptions();
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Job> jobs_;  // In input order, until all their results are delivered.
  std::vector<Job*> open_jobs_;
  std::size_t waiting_bytes_ = 0;
  bool has_more_files_ = true;
  bool is_over_ = false;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
};

}  // namespace

void run_pipeline(const PipelinePlan& plan, Watch& watch) { Pipeline(plan, watch).run(); }

}  // namespace errkb::engine
