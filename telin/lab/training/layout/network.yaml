# YOLOv8n made cheaper to train on a CPU, with YOLO11's attention block for the context of the whole page.
# A page has little to learn at half resolution, so the stem goes straight to a quarter.
nc: 5
reg_max: 12
activation: torch.nn.ReLU(inplace=True)

backbone:
  - [-1, 1, Conv, [24, 5, 4]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, C2f, [48, True]] # 2: stride 8
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, C2f, [96, True]] # 4: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 2, C2f, [128, True]]
  - [-1, 1, SPPF, [128, 5]]
  - [-1, 1, C2PSA, [128]] # 8: stride 32

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, C2f, [96]] # 11
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 2], 1, Concat, [1]]
  - [-1, 1, C2f, [32]] # 14: stride 8
  - [-1, 1, Conv, [48, 3, 2]]
  - [[-1, 11], 1, Concat, [1]]
  - [-1, 1, C2f, [96]] # 17: stride 16
  - [-1, 1, Conv, [96, 3, 2]]
  - [[-1, 8], 1, Concat, [1]]
  - [-1, 1, C2f, [128]] # 20: stride 32
  - [[14, 17, 20], 1, Detect, [nc]]
