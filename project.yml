title: spacy-domain-ner
description: Train, evaluate and package the pipelines for Chinese industrial text.

# Override with the folder named: spacy project run all . --vars.gpu 0
vars:
  gpu: -1
  bert: google-bert/bert-base-chinese  # or a local folder
  raw: ""  # a text file of your own, one passage a line, for ELMo's language model
  hotrolling_steps: 900  # of each domain's BERT model
  hazop_steps: 600
  accident_steps: 550
  distilled_characters: 600000  # labelled by each teacher
  version: 0.1.0
  step: python -m spacy_domain_ner.workflow
  pipelines: zh_hotrolling_ner zh_hazop_ner zh_hazop_ner_trf zh_accident_ner
  fast_pipelines: zh_hotrolling_ner_sm zh_hazop_ner_sm zh_accident_ner_sm
  # For the compare workflow: labelled files in any format, and names from configs/variants.yml.
  compare_train: corpus/hotrolling/train.spacy
  compare_tests: corpus/hotrolling/test.spacy
  compare_models: hotrolling
  compare_steps: 800
  compare_output: metrics/compare
  quick_pipelines: zh_hotrolling_ner zh_hazop_ner zh_accident_ner
  quick_steps: --training.max_steps 80 --training.eval_frequency 80 --training.optimizer.learn_rate.warmup_steps 10
  quick_bert: --components.ner.model.layers.1_bert.depth 2 --components.ner.model.layers.1_bert.frozen_layers 1

workflows:
  all:
    [convert, vectors, pretrain, train-hotrolling, train-hazop-trf, distil-hazop, train-hazop, train-accident,
     assemble, evaluate, package, smoke]
  fast:
    [convert, vectors, train-hotrolling, train-hazop-trf, train-accident, distil-hotrolling, distil-hazop,
     distil-accident, train-hotrolling-sm, train-hazop-sm, train-accident-sm, assemble-fast, evaluate-fast,
     package-fast, smoke-fast]
  quick: [quick-prepare, quick-train, quick-package]
  check-labels: [vectors, crossvalidate]
  compare: [convert, vectors, pretrain, compare-models]

# Only a script's last line may end in a variable: spaCy would join any other such line to the next.
commands:
  - name: convert
    help: Split each corpus, and report duplicates, overlap and divided labels
    script:
      - "${vars.step} convert assets/hotrolling corpus/hotrolling"
      - "${vars.step} convert assets/hazop corpus/hazop"
      - "${vars.step} convert assets/accident corpus/accident"
      - "${vars.step} audit corpus/hotrolling metrics/corpus/hotrolling.json"
      - "${vars.step} audit corpus/hazop metrics/corpus/hazop.json"
      - "${vars.step} audit corpus/accident metrics/corpus/accident.json"
    deps:
      - assets/hotrolling/corpus
      - assets/hotrolling/domain.json
      - assets/hazop/corpus
      - assets/hazop/domain.json
      - assets/accident/corpus
      - assets/accident/domain.json
    outputs: [corpus/hotrolling, corpus/hazop, corpus/accident, metrics/corpus]

  - name: vectors
    help: Derive character vectors from BERT
    script:
      - "${vars.step} vectors ${vars.bert} pretrained/chars.npz"
    outputs: [pretrained/chars.npz]

  - name: pretrain
    help: Train ELMo's language model
    script:
      - "${vars.step} language-model corpus/hazop/train.spacy corpus/accident/train.spacy --vectors pretrained/chars.npz --output pretrained/elmo.pt --raw=${vars.raw} --gpu ${vars.gpu}"
    deps: [corpus/hazop, corpus/accident, pretrained/chars.npz]
    outputs: [pretrained/elmo.pt]

  - name: train-hotrolling
    help: Train zh_hotrolling_ner (BERT-Imseq2seq-CRF)
    script:
      - "${vars.step} train configs/bert_imseq2seq.cfg corpus/hotrolling training/models/zh_hotrolling_ner --training.max_steps ${vars.hotrolling_steps} --paths.terms assets/hotrolling/terms --paths.bert ${vars.bert} --gpu ${vars.gpu}"
    deps: [configs/bert_imseq2seq.cfg, corpus/hotrolling, assets/hotrolling/terms]
    outputs: [training/models/zh_hotrolling_ner]

  - name: train-hazop-trf
    help: Train zh_hazop_ner_trf (BERT-BiLSTM-CRF)
    script:
      - "${vars.step} train configs/bert_bilstm.cfg corpus/hazop training/models/zh_hazop_ner_trf --training.max_steps ${vars.hazop_steps} --paths.terms assets/hazop/terms --paths.bert ${vars.bert} --gpu ${vars.gpu}"
    deps: [configs/bert_bilstm.cfg, corpus/hazop, assets/hazop/terms]
    outputs: [training/models/zh_hazop_ner_trf]

  - name: train-accident
    help: Train zh_accident_ner (BERT-BiLSTM-CRF)
    script:
      - "${vars.step} train configs/bert_bilstm.cfg corpus/accident training/models/zh_accident_ner --training.max_steps ${vars.accident_steps} --paths.terms assets/accident/terms --paths.bert ${vars.bert} --gpu ${vars.gpu}"
    deps: [configs/bert_bilstm.cfg, corpus/accident, assets/accident/terms]
    outputs: [training/models/zh_accident_ner]

  - name: distil-hotrolling
    help: Let zh_hotrolling_ner label varied text for its students
    script:
      - "${vars.step} distil training/models/zh_hotrolling_ner assets/hotrolling corpus/hotrolling corpus/hotrolling-distilled --characters ${vars.distilled_characters} --gpu ${vars.gpu}"
    deps: [training/models/zh_hotrolling_ner, corpus/hotrolling]
    outputs: [corpus/hotrolling-distilled]

  - name: distil-hazop
    help: Let zh_hazop_ner_trf label varied text for its students
    script:
      - "${vars.step} distil training/models/zh_hazop_ner_trf assets/hazop corpus/hazop corpus/hazop-distilled --characters ${vars.distilled_characters} --gpu ${vars.gpu}"
    deps: [training/models/zh_hazop_ner_trf, corpus/hazop]
    outputs: [corpus/hazop-distilled]

  - name: distil-accident
    help: Let zh_accident_ner label varied text for its students
    script:
      - "${vars.step} distil training/models/zh_accident_ner assets/accident corpus/accident corpus/accident-distilled --characters ${vars.distilled_characters} --gpu ${vars.gpu}"
    deps: [training/models/zh_accident_ner, corpus/accident]
    outputs: [corpus/accident-distilled]

  - name: train-hazop
    help: Train zh_hazop_ner (ELMo-DCNN-BiLSTM-CRF)
    script:
      - "${vars.step} train configs/elmo_dcnn.cfg corpus/hazop-distilled training/models/zh_hazop_ner --paths.terms assets/hazop/terms --paths.char_vectors pretrained/chars.npz --paths.language_model pretrained/elmo.pt --gpu ${vars.gpu}"
    deps: [configs/elmo_dcnn.cfg, corpus/hazop-distilled, assets/hazop/terms, pretrained/chars.npz, pretrained/elmo.pt]
    outputs: [training/models/zh_hazop_ner]

  - name: train-hotrolling-sm
    help: Train and export zh_hotrolling_ner_sm
    script:
      - "${vars.step} train configs/small.cfg corpus/hotrolling-distilled training/unexported/zh_hotrolling_ner_sm --gpu ${vars.gpu} --paths.terms assets/hotrolling/terms --paths.char_vectors pretrained/chars.npz"
      - "${vars.step} export training/unexported/zh_hotrolling_ner_sm corpus/hotrolling training/models/zh_hotrolling_ner_sm"
    deps: [configs/small.cfg, corpus/hotrolling-distilled, assets/hotrolling/terms, pretrained/chars.npz]
    outputs: [training/models/zh_hotrolling_ner_sm]

  - name: train-hazop-sm
    help: Train and export zh_hazop_ner_sm
    script:
      - "${vars.step} train configs/small.cfg corpus/hazop-distilled training/unexported/zh_hazop_ner_sm --gpu ${vars.gpu} --paths.terms assets/hazop/terms --paths.char_vectors pretrained/chars.npz"
      - "${vars.step} export training/unexported/zh_hazop_ner_sm corpus/hazop training/models/zh_hazop_ner_sm"
    deps: [configs/small.cfg, corpus/hazop-distilled, assets/hazop/terms, pretrained/chars.npz]
    outputs: [training/models/zh_hazop_ner_sm]

  - name: train-accident-sm
    help: Train and export zh_accident_ner_sm
    script:
      - "${vars.step} train configs/small.cfg corpus/accident-distilled training/unexported/zh_accident_ner_sm --gpu ${vars.gpu} --paths.terms assets/accident/terms --paths.char_vectors pretrained/chars.npz"
      - "${vars.step} export training/unexported/zh_accident_ner_sm corpus/accident training/models/zh_accident_ner_sm"
    deps: [configs/small.cfg, corpus/accident-distilled, assets/accident/terms, pretrained/chars.npz]
    outputs: [training/models/zh_accident_ner_sm]

  - name: assemble
    help: Add rules, values and nested entities to the recognisers
    script:
      - "${vars.step} assemble ${vars.pipelines}"
    deps:
      - training/models/zh_hotrolling_ner
      - training/models/zh_hazop_ner
      - training/models/zh_hazop_ner_trf
      - training/models/zh_accident_ner
      - configs/hotrolling.cfg
      - configs/hazop.cfg
      - configs/accident.cfg
      - spacy_domain_ner/data
    outputs:
      - training/pipelines/zh_hotrolling_ner
      - training/pipelines/zh_hazop_ner
      - training/pipelines/zh_hazop_ner_trf
      - training/pipelines/zh_accident_ner

  - name: evaluate
    help: Run spacy evaluate on the test splits
    script:
      - "${vars.step} evaluate ${vars.pipelines} --gpu ${vars.gpu}"
    deps:
      - training/pipelines/zh_hotrolling_ner
      - training/pipelines/zh_hazop_ner
      - training/pipelines/zh_hazop_ner_trf
      - training/pipelines/zh_accident_ner
    outputs:
      - metrics/zh_hotrolling_ner.json
      - metrics/zh_hazop_ner.json
      - metrics/zh_hazop_ner_trf.json
      - metrics/zh_accident_ner.json

  - name: package
    help: Build the wheels
    script:
      - "${vars.step} package ${vars.pipelines}"
    deps:
      - training/pipelines/zh_hotrolling_ner
      - training/pipelines/zh_hazop_ner
      - training/pipelines/zh_hazop_ner_trf
      - training/pipelines/zh_accident_ner
      - metrics/zh_hotrolling_ner.json
      - metrics/zh_hazop_ner.json
      - metrics/zh_hazop_ner_trf.json
      - metrics/zh_accident_ner.json
    outputs:
      - packages/zh_hotrolling_ner-${vars.version}-py3-none-any.whl
      - packages/zh_hazop_ner-${vars.version}-py3-none-any.whl
      - packages/zh_hazop_ner_trf-${vars.version}-py3-none-any.whl
      - packages/zh_accident_ner-${vars.version}-py3-none-any.whl

  - name: smoke
    help: Build this package's wheel, then install and try each pipeline's, offline
    script:
      - "python -m build --wheel --outdir packages"
      - "${vars.step} smoke ${vars.pipelines} --report metrics/smoke.json"
    deps:
      - packages/zh_hotrolling_ner-${vars.version}-py3-none-any.whl
      - packages/zh_hazop_ner-${vars.version}-py3-none-any.whl
      - packages/zh_hazop_ner_trf-${vars.version}-py3-none-any.whl
      - packages/zh_accident_ner-${vars.version}-py3-none-any.whl
    outputs: [metrics/smoke.json]

  - name: assemble-fast
    help: Add rules, values and nested entities to the recognisers
    script:
      - "${vars.step} assemble ${vars.fast_pipelines}"
    deps:
      - training/models/zh_hotrolling_ner_sm
      - training/models/zh_hazop_ner_sm
      - training/models/zh_accident_ner_sm
      - configs/hotrolling.cfg
      - configs/hazop.cfg
      - configs/accident.cfg
      - spacy_domain_ner/data
    outputs:
      - training/pipelines/zh_hotrolling_ner_sm
      - training/pipelines/zh_hazop_ner_sm
      - training/pipelines/zh_accident_ner_sm

  - name: evaluate-fast
    help: Run spacy evaluate on the test splits
    script:
      - "${vars.step} evaluate ${vars.fast_pipelines}"
    deps:
      - training/pipelines/zh_hotrolling_ner_sm
      - training/pipelines/zh_hazop_ner_sm
      - training/pipelines/zh_accident_ner_sm
    outputs: [metrics/zh_hotrolling_ner_sm.json, metrics/zh_hazop_ner_sm.json, metrics/zh_accident_ner_sm.json]

  - name: package-fast
    help: Build the wheels, and put the pipelines inside the package
    script:
      - "${vars.step} package ${vars.fast_pipelines} --ship"
    deps:
      - training/pipelines/zh_hotrolling_ner_sm
      - training/pipelines/zh_hazop_ner_sm
      - training/pipelines/zh_accident_ner_sm
      - metrics/zh_hotrolling_ner_sm.json
      - metrics/zh_hazop_ner_sm.json
      - metrics/zh_accident_ner_sm.json
    outputs:
      - packages/zh_hotrolling_ner_sm-${vars.version}-py3-none-any.whl
      - packages/zh_hazop_ner_sm-${vars.version}-py3-none-any.whl
      - packages/zh_accident_ner_sm-${vars.version}-py3-none-any.whl

  - name: smoke-fast
    help: Build this package's wheel, then install and try each pipeline's, offline
    script:
      - "python -m build --wheel --outdir packages"
      - "${vars.step} smoke ${vars.fast_pipelines} --report metrics/smoke-fast.json"
    deps:
      - packages/zh_hotrolling_ner_sm-${vars.version}-py3-none-any.whl
      - packages/zh_hazop_ner_sm-${vars.version}-py3-none-any.whl
      - packages/zh_accident_ner_sm-${vars.version}-py3-none-any.whl
    outputs: [metrics/smoke-fast.json]

  - name: quick-prepare
    help: Convert a part of each corpus, and pretrain briefly
    script:
      - "${vars.step} convert assets/hotrolling quick/corpus/hotrolling --limit 1000"
      - "${vars.step} convert assets/hazop quick/corpus/hazop --limit 1000"
      - "${vars.step} convert assets/accident quick/corpus/accident --limit 1000"
      - "${vars.step} vectors ${vars.bert} quick/chars.npz"
      - "${vars.step} language-model quick/corpus/hazop/train.spacy --vectors quick/chars.npz --output quick/elmo.pt --steps 50"
    deps: [assets]
    outputs: [quick/corpus, quick/chars.npz, quick/elmo.pt]

  - name: quick-train
    help: Train briefly, on two layers of BERT
    script:
      - "${vars.step} train configs/bert_imseq2seq.cfg quick/corpus/hotrolling quick/training/models/zh_hotrolling_ner ${vars.quick_bert} --paths.bert ${vars.bert} ${vars.quick_steps} --gpu -1"
      - "${vars.step} train configs/bert_bilstm.cfg quick/corpus/accident quick/training/models/zh_accident_ner ${vars.quick_bert} --paths.bert ${vars.bert} ${vars.quick_steps} --gpu -1"
      - "${vars.step} train configs/elmo_dcnn.cfg quick/corpus/hazop quick/training/models/zh_hazop_ner --paths.char_vectors quick/chars.npz --paths.language_model quick/elmo.pt ${vars.quick_steps}"
    deps: [configs, quick/corpus, quick/elmo.pt]
    outputs: [quick/training/models]

  - name: quick-package
    help: Assemble, evaluate, package and try the quick pipelines
    script:
      - "${vars.step} assemble ${vars.quick_pipelines} --root quick"
      - "${vars.step} evaluate ${vars.quick_pipelines} --root quick"
      - "${vars.step} package ${vars.quick_pipelines} --root quick"
      - "python -m build --wheel --outdir quick/packages"
      - "${vars.step} smoke ${vars.quick_pipelines} --root quick --report quick/metrics/smoke.json"
    deps: [quick/training/models]
    outputs: [quick/metrics, quick/packages]

  - name: crossvalidate
    help: List the labels that a model which never saw the sentence disputes
    script:
      - "${vars.step} crossvalidate assets/hotrolling configs/small.cfg metrics/disputed/hotrolling.json --paths.char_vectors pretrained/chars.npz --training.max_steps 500"
      - "${vars.step} crossvalidate assets/hazop configs/small.cfg metrics/disputed/hazop.json --paths.char_vectors pretrained/chars.npz --training.max_steps 500"
      - "${vars.step} crossvalidate assets/accident configs/small.cfg metrics/disputed/accident.json --paths.char_vectors pretrained/chars.npz --training.max_steps 500"
    deps: [assets/hotrolling/corpus, assets/hazop/corpus, assets/accident/corpus, pretrained/chars.npz]
    outputs: [metrics/disputed]

  - name: compare-models
    help: Train the papers' models with one budget, and write a table and plots. Finished runs are kept
    script:
      - "${vars.step} compare ${vars.compare_train} ${vars.compare_tests} --models ${vars.compare_models} --steps ${vars.compare_steps} --output ${vars.compare_output} --bert ${vars.bert} --gpu ${vars.gpu}"
    deps: [pretrained/chars.npz, pretrained/elmo.pt]
