# The rows of the papers' tables. Each is a family's config with some layers changed, added or (null) left out.
# `python -m spacy_domain_ner.workflow variant NAME OUT.cfg` writes one as a whole config for `spacy train`.
variants:
  bilstm_crf:
    family: elmo_dcnn
    layers: &characters_alone {2_boundaries: null, 3_dcnn: null, 4_elmo: null, 5_bilstm: null}
  crf:
    family: elmo_dcnn
    layers:
      <<: *characters_alone
      1_chars: null
      6_bilstm: null
      7_emissions: {"@layers": spacy_domain_ner.NgramScores.v1}
    settings: {training.optimizer.learn_rate.initial_rate: 0.1}
  imseq2seq_crf:
    family: elmo_dcnn
    layers:
      <<: *characters_alone
      6_bilstm: null
      7_emissions: {"@layers": spacy_domain_ner.Imseq2seq.v1, teacher_forcing: 0.1}
  seq2seq_crf: {like: imseq2seq_crf, layers: {7_emissions: {preliminary: false}}}
  bert_bilstm_crf: {family: bert_bilstm}
  bert_imseq2seq_crf: {family: bert_imseq2seq}

  elmo_dcnn_bilstm_crf: {family: elmo_dcnn}
  dcnn_bilstm_crf: {family: elmo_dcnn, layers: {4_elmo: null}}
  cnn_bilstm_crf: {like: dcnn_bilstm_crf, layers: {3_dcnn: {sentence_pooling: false}}}

  height_2: {family: elmo_dcnn, layers: {3_dcnn: {height: 2}}}
  height_3: {family: elmo_dcnn, layers: {3_dcnn: {height: 3}}}
  height_4: {family: elmo_dcnn, layers: {3_dcnn: {height: 4}}}
  height_5: {family: elmo_dcnn, layers: {3_dcnn: {height: 5}}}
  height_6: {family: elmo_dcnn, layers: {3_dcnn: {height: 6}}}
  height_7: {family: elmo_dcnn, layers: {3_dcnn: {height: 7}}}
  height_8: {family: elmo_dcnn, layers: {3_dcnn: {height: 8}}}

  forcing_off: {like: imseq2seq_crf, layers: {7_emissions: {teacher_forcing: 0.0}}}
  forcing_on: {like: imseq2seq_crf, layers: {7_emissions: {teacher_forcing: 1.0}}}

  # For large sets: every layer of BERT learns, and more slowly.
  bert_whole:
    family: bert_bilstm
    layers: {1_bert: {frozen_layers: 0, relative_learn_rate: 0.02}}

groups:
  hotrolling: [crf, seq2seq_crf, bilstm_crf, imseq2seq_crf, bert_bilstm_crf, bert_imseq2seq_crf]
  hazop: [bilstm_crf, cnn_bilstm_crf, dcnn_bilstm_crf, elmo_dcnn_bilstm_crf]
  heights: [height_2, height_3, height_4, height_5, height_6, height_7, height_8]
  forcing: [forcing_off, imseq2seq_crf, forcing_on]
