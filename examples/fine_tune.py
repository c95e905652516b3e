"""Fine-tunes a translation model on a config, with a second loss that draws attention along the links."""

import argparse
from typing import Any

from datasets import load_dataset
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, Seq2SeqTrainer, Seq2SeqTrainingArguments

from comealps_datasets import CoreferenceCollator, token_view

HELD_OUT = 64  # rows of `test`, on which the translation's loss is reported


def link_loss(attention: Tensor, links: Tensor) -> Tensor:
    """The mean -log of the attention that a linked token gives to its antecedent.

    `attention` is [batch, head, token, token], and `links` is [batch, token, antecedent token].
    """
    on_antecedent = (attention.mean(1) * links).sum(2)[links.any(2)]
    return -on_antecedent.clamp_min(1e-9).log().sum() / max(len(on_antecedent), 1)


class LinkTrainer(Seq2SeqTrainer):
    def __init__(self, *, link_weight: float, **options: Any) -> None:
        super().__init__(**options)
        self.link_weight = link_weight

    def compute_loss(
        self, model: Any, inputs: dict[str, Tensor], return_outputs: bool = False, **_: Any
    ) -> Any:
        text = {name: inputs[name] for name in ("input_ids", "attention_mask", "labels")}
        output = model(**text, output_attentions=model.training, use_cache=False)
        loss = output.loss
        if model.training:
            source = link_loss(output.encoder_attentions[-1], inputs["input_links"])
            # The decoder reads a token one step after it wrote it, and sees no later one.
            target = link_loss(
                output.decoder_attentions[-1][..., 1:], inputs["label_links"].tril(-1)[..., :-1]
            )
            loss = loss + self.link_weight * (source + target)
        return (loss, output) if return_outputs else loss


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("config", help="such as iwslt17-en-de")
    parser.add_argument("--output", required=True, help="the folder for the model")
    parser.add_argument("--dataset", default="comealps", help="a folder or a Hub id")
    parser.add_argument("--split", default="train", help="the split to train on")
    parser.add_argument("--model", default="google-t5/t5-small", help="a model with a fast tokenizer")
    parser.add_argument("--link-weight", type=float, default=0.1, help="0 trains on the translation alone")
    parser.add_argument("--steps", type=int, default=100, help="of four rows each")
    args = parser.parse_args(arguments)

    splits = load_dataset(args.dataset, args.config)
    if args.split not in splits:
        parser.error(f"{args.config} has no split {args.split}; give --split one of: {', '.join(splits)}")
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    model = AutoModelForSeq2SeqLM.from_pretrained(
        args.model, attn_implementation="eager"
    )  # keeps the weights
    task = "translation_{source_lang}_to_{target_lang}".format_map(splits[args.split][0])
    prefix = (getattr(model.config, "task_specific_params", None) or {}).get(task, {}).get("prefix", "")
    rows = {
        name: token_view(splits[name], tokenizer, k=2, prefix=prefix, max_length=128).shuffle(seed=0)
        for name in {args.split, "test"} & splits.keys()
    }
    trainer = LinkTrainer(
        link_weight=args.link_weight,
        model=model,
        processing_class=tokenizer,
        data_collator=CoreferenceCollator(tokenizer),
        train_dataset=rows[args.split],
        args=Seq2SeqTrainingArguments(
            args.output,
            max_steps=args.steps,
            per_device_train_batch_size=4,
            learning_rate=3e-4,
            remove_unused_columns=False,  # or the links would not reach the collator
            save_strategy="no",
            dataloader_pin_memory=False,
        ),
    )
    if args.steps:
        trainer.train()
    trainer.save_model()
    if "test" in rows:
        held_out = rows["test"].take(min(HELD_OUT, len(rows["test"])))
        print(f"cross-entropy on {len(held_out)} rows of test: {trainer.evaluate(held_out)['eval_loss']:.3f}")


if __name__ == "__main__":
    main()
