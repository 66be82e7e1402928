# How a paste is compared with the cases. The site gets this table too, so a pattern must mean the
# same in Python and JavaScript, and do bounded work at each position.

# From a paste to its words, with one space between them: colours, the timestamps of CI, ranks,
# escapes of HTML, JSON and Markdown, the middle of a long list of keys, and positions all go.
rewrites:
- ['(?:\x1b|\\x1b|\\u001b|\\033|\^\[|\u241b|\ufffd)?\[[0-9;]{1,40}m', '']
- ['(?<=\n)[0-9-]{10}T[0-9:.]{8,20}Z ', ' ']
- ['\[(?:rank|default)[0-9]{1,6}\]:?', ' ']
- ['&(?:[a-z]{2,4}|#x?[0-9a-f]{2,4});|\\u[0-9a-f]{4}|\\[nrt]', ' ']
- [\\_, _]
- ['(?<="),(?: "[A-Za-z0-9_.]{1,200}",){1,1000}', ' ']
- ['#[0-9]{1,4}\b|(?<=position) [0-9]{1,4}\b|(?<=cuda):[0-9]{1,3}', ' ']
- ['\b_+|_{1,8}\b', ' ']
- ['[^A-Za-z0-9_]+', ' ']

# From a paste to one line of the text that its program printed.
to_plain:
- ['(?:\x1b|\\x1b|\\u001b|\\033|\^\[|\u241b|\ufffd)?\[[0-9;]{1,40}m|(?<=\n)[0-9-]{10}T[0-9:.]{8,20}Z
    |[│┃]', '']
- ['[\u2018\u2019]|&(?:apos|#0?39|#x27);', '''']
- ['[\u201c\u201d]|&(?:quot|#34);', '"']
- ['&lt;', <]
- ['&gt;', '>']
- ['&amp;', '&']
- ['(?:[\s\u00a0]|&nbsp;)+', ' ']

# Where a long log is worth reading, with the start of what is said there.
marker: (?:Error|Exception|Warning|Segmentation fault|point exception|SIG[A-Z]{3})[^\r\n]{0,200}

failure:
- '[A-Za-z](?:Error'
- 'Exception) '
- Traceback most recent call last
- has no attribute
- No module named
- cannot import name
- unexpected keyword
- not implemented for

exception: '(?<=[A-Za-z])(?:Error|Exception)(?=: )'

exception_type: ^ (?:[a-z_]{1,30} ){0,5}?[A-Z][A-Za-z]{0,60}(?:Error|Exception|Warning)(?= )

number: ' [0-9]+(?= )'

# Messages that unrelated mistakes produce all day, as lower-case words without numbers.
generic:
- size of tensor a must match
- expanded size of the tensor
- sizes of tensors must match
- size mismatch
- shape mismatch
- mismatch in shape
- shapes? (?:[a-z0-9]{1,20} ){0,3}cannot be multiplied
- is invalid for input of size
- t match the broadcast shape
- shape of the mask
- out of (?:bounds|range)
- too many indices
- stack expects each tensor
- to match target batch_size
- values to unpack
- expected (?:object of )?scalar type [a-z0-9]{1,20} but found
- must have the same dtype
- does not require grad and does not have
- (?:out of|allocate) memory
- device side assert
- ^ (?:nonetype|int|float|str|list|tuple|dict|bool) object (?:has no|is not|cannot be)
- object init takes
- no such file
- division by zero
- unsupported operand type
- referenced before assignment
- ^ init (?:got an unexpected|missing|takes)
- exited unexpectedly
- exit status

# Messages that name one kind of mistake, which any code can make. A case's fix is likely to apply,
# but its cause and its releases only if its terms are near.
common:
- view size is not compatible
- be cast to the desired output type
- within the support
- only tensors created explicitly
- needs_dynamic_casting
- expected booltensor for mask
- cannot be converted to type
- keyword argument is_causal
- object has no attribute names
- modified by an inplace operation
- subtraction the operator

# torch blames weights_only, but the file begins as a web page or a Git LFS pointer does.
no checkpoint: 'Unsupported operand (?:60|118) '

# As Python, IPython and older IPython print a frame.
frame: ([^\s"]{1,300})\.py"?(?:, line \d+|:\d+)?,? in ([\w.<>]+)

in_torch: (?:^|[/\\])torch[/\\](?!.*-packages)

# Frames and names that most tracebacks hold, whatever went wrong.
plumbing: [NumPy, Tensor, apply, array, backward, bool, call, call_impl, conv_forward, data, decorate_context,
  engine_run_backward, float, forward, functional, getattr, getitem, grad, init, inner, int32, iter,
  linear, long, loss, module, next, nn, no_grad, numpy, requires_grad, reraise, run_backward, size,
  step, tensor, torch, view, wrapped, wrapper]

hump: (?<=[a-z0-9])(?=[A-Z])

release: (?<![\w.])v?[0-9]{1,2}\.[0-9]{1,2}(?:\.[0-9]{1,2})?(?:\+\w{1,20})?(?!\.?\w)

# What a word is worth, by its place in a case.
strength:
  title: 10
  keywords: 10
  tags: 8
  messages: 7
  story: 5
  code: 5

scores:
  whole message: 10000 # outranks any pattern
  term: 40 # as much as this many characters of a message
  word of a keyword: 80
  whole name: 20 # per cent more, for a question that holds all of a case's id

doubts:
  generic-message: 'Other mistakes give this message too: see if the cause fits your code.'
  fragment: Your text is part of a message of this case.
  words: 'Your words fit this case: see if the cause fits your code.'
  elsewhere: 'Your traceback ends in {function}, and this case''s does not: see if it fits.'

# However a question names a crash, it is one word, too common to pick a case.
crash: segmentation fault|segfault|floating point exception|core dumped|kill(?:ed|s)

suffix: (?<=[a-z]{3})(?:ing|ed|es|e|(?<!s)s)$

begun_suffix: (?<=[a-z]{3})in?$

synonyms:
  '0': zero
  grad: gradient
  fp16: float16
  gpu: cuda
  int: integer
  boolean: bool
  lr: rate
  incorrect: wrong

stop_words: [a, about, after, all, also, am, an, and, any, are, as, at, be, because, been, between, but, by,
  can, cannot, could, did, do, does, doesn, don, for, from, get, gets, getting, give, gives, got,
  had, has, have, help, how, i, if, in, into, is, isn, it, its, just, me, my, 'no', not, now, of,
  'on', or, our, please, s, seems, since, so, some, suddenly, t, than, that, the, their, them, then,
  there, these, this, to, use, used, uses, using, very, versus, vs, was, we, were, what, when, which,
  while, why, will, with, won, would, you, your, assert, attribute, bug, code, error, errors, fail,
  failed, fails, internal, issue, model, module, named, object, problem, python, pytorch, tensor,
  tensors, torch, version, work, working, works]

limits:
  whole: 200000 # a longer text is read in passages
  ends: 50000 # and this much of its start and its end
  passages: 400 # the first half and the last half of these
  before: 3000 # a passage, and the context of a message
  after: 2000
  narrowest terminal: 30
  gap: 300 # what a signature's star may stand for
  query: 40 # more words than this are a paste, not a question
  rare: 4 # a word or fragment in more cases than this picks none
  share: 55 # the percentage of a question that a case must hold to be a match
  share with a keyword: 40
  share to be near: 60
  few words: 5 # a case that holds any of so few is near
  breadth: 10
  matches: 5
  errors: 20 # that the census is asked about
  error length: 1000
  mentions: 200 # of a version

# How shells and Python word each signal.
crashes:
  SIGSEGV: [Segmentation fault, segmentation fault, segfault, access violation]
  SIGFPE: [Floating point exception, Floating-point exception, floating point exception]
  SIGABRT: [Aborted, double free, invalid pointer]
  SIGBUS: [Bus error]
  SIGILL: [Illegal instruction]

colour: (?:\x1b|\\x1b|\\u001b|\\033|\^\[|\u241b|\ufffd)?\[[0-9;]{1,40}m
