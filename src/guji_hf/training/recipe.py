"""Recipes: annotated TOML files, checked before any work starts. `recipes/default.toml` explains each key."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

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
from ..core.vocabulary import FULLNESS_TAGS

RECIPES = Path(__file__).with_name("recipes")
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Schedule(Section):
    """What the shared loop needs to know about any part."""

    steps: PositiveInt
    batches_per_step: PositiveInt = 1
    learning_rate: PositiveFloat
    matrix_learning_rate: PositiveFloat = 4e-3
    warmup_steps: NonNegativeInt = 0
    decay_share: Share
    weight_decay: NonNegativeFloat = 0
    validate_every_steps: PositiveInt
    checkpoint_every_s: NonNegativeFloat = 300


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
    batch_characters: PositiveInt
    schedule: Schedule


class Architecture(Section):
    hidden_size: PositiveInt
    feed_forward_size: PositiveInt
    num_attention_heads: PositiveInt
    encoder_layers: PositiveInt
    decoder_layers: PositiveInt
    dropout: Share

    @model_validator(mode="after")
    def heads_fit(self) -> Self:
        if self.hidden_size % (2 * self.num_attention_heads):
            raise ValueError("hidden_size must be a multiple of twice num_attention_heads")
        return self


class Mix(Section):
    longest_source: Annotated[int, Field(ge=8, le=300)]  # its longest output must fit the position table
    non_historical_repeats: PositiveInt
    genre_tag_share: Share
    placeholder_share: Share
    noise_share: Share


class TranslatorRecipe(Section):
    bert: str
    batch_tokens: PositiveInt
    sampled_tokens: NonNegativeInt
    alignment_weight: NonNegativeFloat
    fullness: Annotated[int, Field(ge=0, lt=len(FULLNESS_TAGS))]
    validation_sentences: PositiveInt
    model: Architecture
    mix: Mix
    schedule: Schedule


class PunctuatorRecipe(Section):
    batch_characters: PositiveInt
    validation_runs: PositiveInt
    schedule: Schedule


class NamesRecipe(Section):
    chapter_share: Annotated[float, Field(gt=0, le=1)]
    batch_candidates: PositiveInt
    penalty: NonNegativeFloat
    schedule: Schedule


class Recipe(Section):
    seed: NonNegativeInt
    precision: Literal["auto", "bf16", "no"]
    parser: ParserRecipe
    tokenizer: TokenizerRecipe
    embeddings: EmbeddingsRecipe
    translator: TranslatorRecipe
    punctuator: PunctuatorRecipe
    names: NamesRecipe


def load_recipe(name: str, bert: str | None = None) -> Recipe:
    """Read a recipe of the package by its name, or any other by its path. `bert` replaces the one it names."""
    built_in = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    path = built_in.get(name, Path(name))
    with explained(f"Cannot read the recipe {name}", f"Give a TOML file or one of: {', '.join(built_in)}."):
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    try:
        recipe = Recipe.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise GujiError(f"{path}: {key}: {first['msg']}. Compare it with {built_in['default']}.") from error
    translator = recipe.translator.model_copy(update={"bert": bert or recipe.translator.bert})
    return recipe.model_copy(update={"translator": translator})
