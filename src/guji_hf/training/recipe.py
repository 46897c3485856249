"""Recipes: annotated TOML files, checked before any work starts. `recipes/default.toml` explains each key."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from ..core.errors import GujiError, explained
from ..core.text.vocabulary import FULLNESS_TAGS

RECIPES = Path(__file__).with_name("recipes")
_OPTIONAL_SECTIONS = ("classifier", "router", "reproduce")
_STAGES = ("later_stages", "large_stages", "taught_stage")  # not inherited: they suit the recipe that names them
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Schedule(Section):
    """What the shared loop needs to know about any part."""

    steps: PositiveInt
    batches_per_step: PositiveInt = 1
    learning_rate: PositiveFloat
    matrix_learning_rate: PositiveFloat = 4e-3
    pretrained_learning_rate: PositiveFloat = 1e-4
    warmup_steps: NonNegativeInt = 0
    decay_share: Share
    weight_decay: NonNegativeFloat = 0
    validate_every_steps: PositiveInt
    checkpoint_every_s: NonNegativeFloat = 300
    time_limit_s: PositiveFloat | None = None
    finish_s: PositiveFloat | None = None


class ParserRecipe(Section):
    width: PositiveInt
    depth: PositiveInt
    epochs: PositiveInt
    dropout: Share
    bare_share: Share


class TokenizerRecipe(Section):
    characters: PositiveInt
    size: PositiveInt


class EmbeddingsRecipe(Section):
    dimensions: PositiveInt
    window: PositiveInt
    negatives: PositiveInt
    subsample: PositiveFloat
    parsed_sentences: PositiveInt
    relation_weights: Literal["measured", "published"]
    relation_gain: NonNegativeFloat = 1.0
    method: Literal["entropy-skipgram", "skipgram", "cbow"] = "entropy-skipgram"
    batch_characters: PositiveInt
    schedule: Schedule


class Architecture(Section):
    hidden_size: PositiveInt
    feed_forward_size: PositiveInt
    num_attention_heads: PositiveInt
    encoder_layers: PositiveInt
    decoder_layers: PositiveInt
    dropout: Share
    fusion: Literal["concatenation", "weighted-sum", "self-attention", "gate", "nonlinear", "convolution"] = (
        "concatenation"
    )

    @model_validator(mode="after")
    def heads_fit(self) -> Self:
        if self.hidden_size % (2 * self.num_attention_heads):
            raise ValueError("hidden_size must be a multiple of twice num_attention_heads")
        return self


class BertArchitecture(Section):
    """Its sizes are those of the recipe's BERT."""

    backbone: Literal["bert"]
    shared_layers: Annotated[list[NonNegativeInt], Field(min_length=1)]
    dropout: Share
    has_pause_head: bool = False


class Mix(Section):
    longest_source: Annotated[int, Field(ge=8, le=300)]  # its longest output must fit the position table
    non_historical_repeats: PositiveInt
    genre_tag_share: Share
    placeholder_share: Share
    noise_share: Share
    verse_repeats: NonNegativeInt | None = None
    couplet_repeats: NonNegativeInt = 0
    small_book_repeats: PositiveInt = 1
    synonym_tries: NonNegativeInt = 0
    pairs_per_genre: NonNegativeInt = 0
    historical_pairs: NonNegativeInt = 0
    distilled_pairs: NonNegativeInt = 0
    pause_share: Share = 0.0
    anthology_repeats: NonNegativeInt = 0
    titles: bool = True
    added_names: bool = True
    fullness_tags: bool = True
    workers: NonNegativeInt = 0


class TranslatorRecipe(Section):
    bert: str
    batch_tokens: PositiveInt
    sampled_tokens: NonNegativeInt
    teacher: str = ""
    start_share: Share = 0.0
    alignment_weight: NonNegativeFloat
    fullness: Annotated[int, Field(ge=0, lt=len(FULLNESS_TAGS))]
    validation_sentences: PositiveInt
    separate: bool = False
    tables: Literal["both", "skipgram", "bert", "random"] = "both"
    label_smoothing: Share = 0.0
    drop_worst_share: Share = 0.0
    model: Architecture | BertArchitecture
    mix: Mix
    schedule: Schedule

    @model_validator(mode="after")
    def pauses_have_a_head(self) -> Self:
        if bool(self.mix.pause_share) != getattr(self.model, "has_pause_head", False):
            raise ValueError("mix.pause_share and model.has_pause_head go together")
        return self


class PunctuatorRecipe(Section):
    batch_characters: PositiveInt
    validation_runs: PositiveInt
    layers: PositiveInt = 4
    ngram_rows: PositiveInt = 16_384
    teacher: str = ""
    teacher_share: Share = 0.7
    schedule: Schedule


class NamesRecipe(Section):
    chapter_share: Annotated[float, Field(gt=0, le=1)]
    batch_candidates: PositiveInt
    penalty: NonNegativeFloat
    schedule: Schedule


class ClassifierRecipe(Section):
    bert: str
    layers: NonNegativeInt
    width: PositiveInt
    dropout: Share
    gcn: bool
    lstm: bool
    ngram_rows: NonNegativeInt
    rank: NonNegativeInt = 0
    longest_text: PositiveInt
    longest_example: PositiveInt = 500
    sentences_per_genre: PositiveInt
    validation_per_genre: PositiveInt
    batch_sentences: PositiveInt
    book_weight: NonNegativeFloat
    schedule: Schedule


class RouterRecipe(Section):
    ngram_rows: PositiveInt
    taught_per_genre: PositiveInt
    epochs: PositiveInt
    rate: PositiveFloat


class ReproduceRecipe(Section):
    arms: Literal["main", "all"]
    test_pairs_per_genre: PositiveInt
    test_sentences_per_genre: PositiveInt
    resamples: PositiveInt


class Recipe(Section):
    seed: NonNegativeInt
    precision: Literal["auto", "bf16", "no"]
    later_stages: list[str] = []
    large_stages: list[str] = []
    taught_stage: str = ""
    parser: ParserRecipe
    tokenizer: TokenizerRecipe
    embeddings: EmbeddingsRecipe
    translator: TranslatorRecipe
    punctuator: PunctuatorRecipe
    names: NamesRecipe
    classifier: ClassifierRecipe
    router: RouterRecipe
    reproduce: ReproduceRecipe


def load_recipe(
    name: str, bert: str | None = None, minutes: float | None = None, finish: float | None = None
) -> Recipe:
    """Read a recipe of the package by its name, or any other by its path.

    `bert` replaces the BERT that it names, and `minutes` the time limit of each network's schedule.
    With `finish`, a network instead decays from its checkpoint for so many minutes.
    """
    settings = _read(name)
    try:
        recipe = Recipe.model_validate(settings)
        times = {"time_limit_s": minutes, "finish_s": finish}
        limit = {"schedule": {key: 60 * value for key, value in times.items() if value}}
        changes = limit | ({"bert": bert} if bert else {})
        return changed(recipe, {"translator": changes, "classifier": changes, "punctuator": limit})
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise GujiError(f"{name}: {key}: {first['msg']}. Compare it with {RECIPES / 'default.toml'}.") from error


def changed(recipe: Recipe, changes: Mapping[str, Any]) -> Recipe:
    """A copy with some keys replaced. `changes` is nested as the recipe is."""
    return Recipe.model_validate(_merged(recipe.model_dump(), changes))


def _read(name: str) -> dict[str, Any]:
    built_in = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    path = built_in.get(name, Path(name))
    with explained(f"Cannot read the recipe {name}", f"Give a TOML file or one of: {', '.join(built_in)}."):
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if name == "default":
            return settings
        if "extends" not in settings:
            return _merged({section: _read("default")[section] for section in _OPTIONAL_SECTIONS}, settings)
        if (base := settings.pop("extends")) not in built_in:
            raise ValueError(f"it extends {base!r}, which is not a recipe of the package")
        return _merged({key: own for key, own in _read(base).items() if key not in _STAGES}, settings)


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    if "backbone" in changes and "backbone" not in base:  # the two kinds of model have different keys
        return dict(changes)
    nested = {key: _merged(base[key], own) for key, own in changes.items() if isinstance(own, dict) and key in base}
    return {**base, **changes, **nested}
