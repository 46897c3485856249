"""The one Accelerate loop that trains every PyTorch part."""

import atexit
import logging
import math
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, InitProcessGroupKwargs, send_to_device
from rich.console import Console
from rich.progress import Progress
from torch import nn

from ..core.errors import GujiError, explained
from ..core.storage import FORMAT_VERSIONS, atomic_file, check_version
from .muon import Muon

if TYPE_CHECKING:  # a host that trains a parcel may lack pydantic
    from .recipe import Schedule

log = logging.getLogger(__name__)
_LOG_EVERY_STEPS = 25
_LONGEST_WAIT = timedelta(days=1)  # for the main process, which validates and saves alone


@dataclass(frozen=True)
class Task:
    """What is particular to one part."""

    name: str
    model: nn.Module  # takes a batch and returns its loss
    epoch: Callable[[int], Sequence[Any]]  # the batches of the numbered epoch: always the same, and as many
    validate: Callable[[], dict[str, float]]
    settings: dict[str, Any]  # a checkpoint resumes only under the same ones
    matrices: Sequence[torch.Tensor] = ()  # these are trained by Muon, the rest by AdamW
    pretrained: Sequence[torch.Tensor] = ()  # AdamW trains these at a rate of their own


def start_accelerator(precision: str, run: Path) -> Accelerator:
    on_gpu = torch.cuda.is_available()
    torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles anew for each shape of batch
    if precision == "auto":
        features = torch.cpu.get_capabilities()
        native = any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))
        precision = "bf16" if (torch.cuda.is_bf16_supported(False) if on_gpu else native) else "no"
    # Without cpu=True, each CPU process would silently train a model of its own.
    accelerator = Accelerator(
        cpu=not on_gpu,
        mixed_precision=precision,
        log_with="tensorboard",
        project_dir=run / "logs",
        kwargs_handlers=[
            DistributedDataParallelKwargs(broadcast_buffers=False),
            InitProcessGroupKwargs(None, timeout=_LONGEST_WAIT),
        ],
    )
    if accelerator.num_processes != int(os.environ.get("WORLD_SIZE", 1)):
        raise GujiError("The processes did not join one group. Launch them as docs/training.md shows.")
    atexit.register(accelerator.state.destroy_process_group)
    return accelerator


def train(task: Task, schedule: "Schedule", accelerator: Accelerator, run: Path) -> dict[str, float]:
    """Train `task.model` in place, from the run's checkpoint if it has one. Return the last validation."""
    model, *optimizers = accelerator.prepare(task.model, *_optimizers(task, schedule, accelerator))
    checkpoint = run / "checkpoints" / f"{task.name}.pt"
    done, spent_s = _resume(checkpoint, task, optimizers)
    rates = [schedule.learning_rate, *[schedule.pretrained_learning_rate] * bool(task.pretrained)]
    rates += [schedule.matrix_learning_rate] * bool(task.matrices)
    if schedule.finish_s:
        if not done:
            raise GujiError(f"{run} has no checkpoint of the {task.name} to finish. Train it without --finish first.")
        rates = [rate * rate_share(schedule, done, spent_s) for rate in rates]
        end_s = spent_s + schedule.finish_s
        decay = {"steps": sys.maxsize, "time_limit_s": end_s, "decay_share": schedule.finish_s / end_s}
        schedule = schedule.model_copy(update=decay | {"warmup_steps": 0})
        checkpoint = checkpoint.with_stem(f"{task.name}-finished-from-{done}")  # the long run keeps its own
        done, spent_s = max((done, spent_s), _resume(checkpoint, task, optimizers))
    if done and _is_over(schedule, done, spent_s):
        model.eval()
        return task.validate()
    accelerator.init_trackers(task.name)
    epoch = lru_cache(maxsize=1)(task.epoch)
    batches_per_epoch, batches_seen = len(epoch(0)), done * schedule.batches_per_step * accelerator.num_processes

    console = Console(stderr=True)
    bar = Progress(console=console, disable=not (console.is_terminal and accelerator.is_main_process))
    started = saved = time.monotonic()
    resumed_s = spent_s
    losses, scores = [], {}
    with bar:
        for step in bar.track(range(done + 1, schedule.steps + 1), schedule.steps, done, description=task.name):
            model.train()
            for remaining in reversed(range(schedule.batches_per_step)):
                # Batch and randomness depend on the position alone, so resuming needs no other state.
                position = batches_seen + accelerator.process_index
                batches_seen += accelerator.num_processes
                torch.manual_seed(position)
                batch = epoch(position // batches_per_epoch)[position % batches_per_epoch]
                with accelerator.no_sync(model) if remaining else nullcontext():
                    loss = model(send_to_device(batch, accelerator.device, non_blocking=True))
                    accelerator.backward(loss / schedule.batches_per_step)
                losses.append(loss.detach())
            accelerator.clip_grad_norm_(model.parameters(), 1.0)
            share = rate_share(schedule, step, spent_s)
            for group, peak in zip((group for one in optimizers for group in one.param_groups), rates, strict=True):
                group["lr"] = peak * share
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()

            spent_s = resumed_s + time.monotonic() - started
            if schedule.time_limit_s and accelerator.num_processes > 1:  # all must stop at the same step
                spent_s = accelerator.reduce(torch.tensor(spent_s, device=accelerator.device), "mean").item()
            last = _is_over(schedule, step, spent_s)
            if last or step % _LOG_EVERY_STEPS == 0:
                mean = torch.stack(losses).mean().item()
                losses.clear()
                accelerator.log({"loss": mean, "learning_rate": rates[0] * share}, step)
                left_s = (spent_s - resumed_s) / (step - done) * (schedule.steps - step)
                minutes = min(left_s, (schedule.time_limit_s or math.inf) - spent_s) / 60
                if bar.disable and accelerator.is_main_process:
                    log.info("%s: step %d, loss %.3f, %.0f min left", task.name, step, mean, minutes)
            if accelerator.is_main_process and (last or time.monotonic() - saved >= schedule.checkpoint_every_s):
                _save(checkpoint, task, optimizers, step, spent_s)
                saved = time.monotonic()
            if accelerator.is_main_process and (last or step % schedule.validate_every_steps == 0):
                model.eval()
                scores = task.validate()
                accelerator.log({f"validation/{name}": value for name, value in scores.items()}, step)
                log.info("%s: step %d, validation %s", task.name, step, scores)
            if last:
                break
    while accelerator.trackers:
        accelerator.trackers.pop().finish()
    accelerator.wait_for_everyone()
    return scores


def _progress(schedule: "Schedule", step: int, spent_s: float) -> float:
    """The share of the schedule that is behind: of its steps or of its time, whichever runs out first."""
    return max(step / schedule.steps, spent_s / (schedule.time_limit_s or math.inf))


def _is_over(schedule: "Schedule", step: int, spent_s: float) -> bool:
    """Under a time limit, that is when another two steps might not fit."""
    return _progress(schedule, step, spent_s * (1 + 2 / step)) >= 1


def rate_share(schedule: "Schedule", step: int, spent_s: float = 0) -> float:
    """The share of the peak learning rate: warm up, stay flat, then fall in a straight line. Steps count from 1."""
    falling = max(0.0, 1 - _progress(schedule, step - 1, spent_s)) / max(1 / schedule.steps, schedule.decay_share)
    return min(1.0, step / max(1, schedule.warmup_steps), falling)


def _optimizers(task: Task, schedule: "Schedule", accelerator: Accelerator) -> list[torch.optim.Optimizer]:
    apart = {*task.matrices, *task.pretrained}
    others = [parameter for parameter in task.model.parameters() if parameter not in apart]
    groups = [{"params": list(group)} for group in (others, task.pretrained) if group]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)]
    if task.matrices:
        dtype = torch.bfloat16 if accelerator.mixed_precision == "bf16" else torch.float32
        optimizers.append(Muon(task.matrices, schedule.matrix_learning_rate, schedule.weight_decay, dtype))
    return optimizers


def _save(path: Path, task: Task, optimizers: Sequence[torch.optim.Optimizer], step: int, spent_s: float) -> None:
    state = {
        "version": FORMAT_VERSIONS["checkpoint"],
        "settings": task.settings,
        "step": step,
        "spent_s": spent_s,
        "model": task.model.state_dict(),
        "optimizers": [optimizer.state_dict() for optimizer in optimizers],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as draft:
        torch.save(state, draft)


def _resume(path: Path, task: Task, optimizers: Sequence[torch.optim.Optimizer]) -> tuple[int, float]:
    """Load the checkpoint, if there is one, and return the steps and the seconds behind it."""
    if not path.exists():
        return 0, 0.0
    cure = "Delete it to start afresh, or choose another --run folder."
    with explained(f"Cannot read the checkpoint {path}", cure):
        state = torch.load(path, map_location="cpu", weights_only=True)
        check_version(state["version"], "checkpoint", path)
        if changed := [key for key, value in state["settings"].items() if task.settings.get(key) != value]:
            raise GujiError(f"{path} was trained with another {changed[0]}. {cure}")
        task.model.load_state_dict(state["model"])
        for optimizer, saved in zip(optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
    log.info("%s: resuming after step %d", task.name, state["step"])
    return state["step"], state["spent_s"]
